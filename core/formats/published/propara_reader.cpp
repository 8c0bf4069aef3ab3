#include "formats/published/propara.h"
#include "formats/readers.h"

namespace statelens {
namespace {

std::string readProPara(const SourceFile& file, Reading& reading) {
    reading.forEachRecord(file, [&](const Document& record) {
        const Document& id = record.at("para_id");
        reading.add(transcriptOf(ProParaParagraph{id.is_string() ? id.get<std::string>() : id.dump(),
                                                  record.at("sentence_texts"), record.at("participants"),
                                                  record.at("states")}));
    });
    return "propara";
}

} // namespace

Transcript transcriptOf(const ProParaParagraph& paragraph) {
    Transcript transcript{.id = paragraph.id, .domain = "propara", .steps = {{}}};
    for (const std::string& sentence : paragraph.sentences) {
        transcript.steps.push_back({simplified(sentence)});
    }
    std::vector<std::string> names;
    std::vector<State> states(transcript.steps.size());
    for (const std::string& aliases : paragraph.participants) {
        const std::size_t index = names.size();
        const std::size_t count = index < paragraph.places.size() ? paragraph.places[index].size() : 0;
        names.push_back(simplified(split(aliases, ";").front()));
        if (count != states.size() || names.back().empty()) {
            throw Error(concat("the participant \"", aliases, "\" needs a name and ", states.size(),
                               " states, and has ", count));
        }
        for (std::size_t step = 0; step < states.size(); ++step) {
            const std::string place = simplified(paragraph.places[index][step]);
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

Reader proParaReader() {
    return {.name = "propara",
            .recognises = [](const SourceFile& file,
                             const ReadOptions&) { return file.sample().contains("sentence_texts"); },
            .read = readProPara,
            .isPublished = true,
            .readsJson = true};
}

} // namespace statelens
