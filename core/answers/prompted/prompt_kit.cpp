#include "answers/prompted/prompt_kit.h"

namespace statelens {
namespace {

constexpr int promptVersion = 2;

Json textOrNull(const std::optional<std::string>& text) {
    return text ? Json(*text) : Json();
}

std::optional<std::string> optionalText(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(json.get<std::string>());
}

Json passageToJson(const Passage& passage) {
    Json lines = Json::array();
    for (const PassageLine& line : passage.lines) {
        lines.push_back({{"text", line.text}, {"facts", textOrNull(line.facts)}, {"imputed", line.isImputed}});
    }
    return {{"transcript", passage.transcript},
            {"step", passage.step},
            {"text_hash", passage.textHash},
            {"lines", lines},
            {"next", textOrNull(passage.next)}};
}

Passage passageFrom(const Json& json) {
    Passage passage{{}, optionalText(json.at("next")), json.at("transcript"), json.at("step"), json.at("text_hash")};
    for (const Json& line : json.at("lines")) {
        passage.lines.push_back({line.at("text"), optionalText(line.at("facts")), line.at("imputed")});
    }
    json.at("lines").at(0); // It throws for an example without a line.
    return passage;
}

} // namespace

std::vector<const Passage*> PromptKit::examplesFor(Asked asked) const {
    std::vector<const Passage*> usable;
    for (const Passage& example : examples) {
        if (isScratchpad || (asked == Asked::State ? example.lines.back().facts : example.next).has_value()) {
            usable.push_back(&example);
        }
    }
    return usable;
}

void writePromptKit(const RunFolder& run, const PromptKit& kit) {
    Json json{{"scratchpad", kit.isScratchpad},
              {"format", kit.isChat ? "chat" : "plain"},
              {"instruction", kit.ofStates.instruction},
              {"layout", kit.ofStates.layout},
              {"sentence_instruction", kit.ofSentences.instruction},
              {"sentence_layout", kit.ofSentences.layout},
              {"state_tokens", kit.stateTokens},
              {"server", nullptr},
              {"examples", Json::array()}};
    if (kit.server) {
        json["server"] = {{"model", kit.server->model},
                          {"log_probabilities", kit.server->givesLogProbabilities},
                          {"scores_prompts", kit.server->scoresPrompts},
                          {"sampling_fields", kit.server->samplingFields}};
    }
    for (const Passage& example : kit.examples) {
        json["examples"].push_back(passageToJson(example));
    }
    writeVersionedFile(run.prompt(), promptVersion, json);
}

PromptKit readPromptKit(const RunFolder& run) {
    PromptKit kit;
    readVersionedFile(run.prompt(), promptVersion, [&](const Json& json) {
        kit = {.isScratchpad = json.at("scratchpad"),
               .isChat = json.at("format") == "chat",
               .ofStates = {json.at("instruction"), json.at("layout")},
               .ofSentences = {json.at("sentence_instruction"), json.at("sentence_layout")},
               .stateTokens = json.at("state_tokens")};
        if (const Json& server = json.at("server"); !server.is_null()) {
            kit.server = ServerTraits{server.at("model"), server.at("log_probabilities"), server.at("scores_prompts")};
            kit.server->samplingFields = server.at("sampling_fields");
        }
        for (const Json& example : json.at("examples")) {
            kit.examples.push_back(passageFrom(example));
        }
    });
    return kit;
}

} // namespace statelens
