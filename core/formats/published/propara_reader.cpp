#include "formats/readers.h"

namespace statelens {
namespace {

Transcript readParagraph(const Document& paragraph) {
    const Document& id = paragraph.at("para_id");
    Transcript transcript{.id = id.is_string() ? id.get<std::string>() : id.dump(), .domain = "propara", .steps = {{}}};
    for (const std::string sentence : paragraph.at("sentence_texts")) {
        transcript.steps.push_back({simplified(sentence)});
    }
    std::vector<std::string> names;
    std::vector<State> states(transcript.steps.size());
    for (const std::string aliases : paragraph.at("participants")) {
        const Document& places = paragraph.at("states").at(names.size());
        names.push_back(simplified(split(aliases, ";").front()));
        if (places.size() != states.size() || names.back().empty()) {
            throw Error(concat("the participant \"", aliases, "\" needs a name and ", states.size(),
                               " states, and has ", places.size()));
        }
        for (std::size_t step = 0; step < states.size(); ++step) {
            const std::string place = simplified(places.at(step).get<std::string>());
            states[step].push_back(place == "-" ? Fact{names.back(), "existence", "none"}
                                                : Fact{names.back(), "location", place == "?" ? "unknown" : place});
        }
    }
    transcript.steps[0].text = "Participants: " + join(names, ", ") + ".";
    for (std::size_t step = 0; step < states.size(); ++step) {
        transcript.steps[step].states[goldLayer] = std::move(states[step]);
    }
    return transcript;
}

std::string readProPara(const SourceFile& file, Reading& reading) {
    reading.forEachRecord(file, [&](const Document& paragraph) { reading.add(readParagraph(paragraph)); });
    return "propara";
}

} // namespace

Reader proParaReader() {
    return {[](const SourceFile& file, const ReadOptions&) { return file.sample().contains("sentence_texts"); },
            readProPara, true};
}

} // namespace statelens
