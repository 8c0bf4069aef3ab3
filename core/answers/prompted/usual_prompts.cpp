#include "answers/prompted/usual_prompts.h"

#include "support/embedding.h"

namespace statelens {

BUNDLE(usualPromptsText, "resources/prompts.json")

namespace {

void requireLayout(const std::string& setting, const std::string& layout) {
    if (split(layout, "{text}").size() != 2 || split(layout, "{answer}").size() != 2 || !layout.ends_with("{answer}")) {
        throw UsageError(setting +
                         R"( must hold {text} once and end with {answer}, as in "Story: {text}\nFacts: {answer}")");
    }
}

} // namespace

TrainingSettings withUsualPrompts(TrainingSettings settings) {
    const Json usual = parseJson(usualPromptsText(), "resources/prompts.json");
    const auto fill = [&](std::string& text, const std::string& name) {
        text = text == automatic ? usual.at(name).get<std::string>()
                                 : std::string(trim(replaced(replaced(text, "\r\n", "\n"), "\\n", "\n")));
    };
    const std::string kind = methodNamed(settings.method).usesScratchpad ? "scratchpad-" : "";
    fill(settings.instruction, kind + "instruction");
    fill(settings.layout, kind + "layout");
    fill(settings.sentenceInstruction, "sentence-instruction");
    fill(settings.sentenceLayout, "sentence-layout");
    requireLayout("layout", settings.layout);
    requireLayout("sentence-layout", settings.sentenceLayout);
    return settings;
}

} // namespace statelens
