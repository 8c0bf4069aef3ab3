#include "formats/games/console_text.h"
#include "formats/readers.h"
#include "worlds/textworld/beliefs.h"
#include "worlds/textworld/scene.h"

namespace statelens {
namespace {

constexpr int recordingVersion = 1;

/// Applies a turn's changes, and says whether it had any.
bool applyChanges(const Document& turn, std::set<Fact>& facts, State& background) {
    for (const char* change : {"removed", "added"}) {
        for (std::vector<std::string> arguments : turn.at(change)) {
            if (arguments.empty()) {
                throw Error("a proposition is empty");
            }
            const std::string predicate = arguments.front();
            arguments.erase(arguments.begin());
            textworld::addDoorway(background, predicate, arguments);
            if (auto fact = textworld::factOf(predicate, std::move(arguments)); fact && *change == 'a') {
                facts.insert(std::move(*fact));
            } else if (fact) {
                facts.erase(*fact);
            }
        }
    }
    return !turn["added"].empty() || !turn["removed"].empty();
}

Transcript readPlay(const Document& play) {
    if (play.at("recording") > recordingVersion) {
        throw Error("this recording is from a newer release of StateLens");
    }
    Transcript transcript = transcriptOf(play.at("id"), {play.at("goal")});
    transcript.group = play.at("game");
    for (const auto& type : play.at("types").items()) {
        transcript.background.push_back(textworld::typeFact(type.key(), type.value()));
    }
    std::set<Fact> facts;
    SharedState full;
    for (const Document& turn : play.at("turns")) {
        if (!transcript.steps.empty()) {
            transcript.steps.push_back({"> " + turn.at("command").get<std::string>()});
        }
        if (applyChanges(turn, facts, transcript.background)) {
            transcript.background = asSortedSet(std::move(transcript.background));
            full = textworld::withExits({facts.begin(), facts.end()}, transcript.background);
        }
        Step& step = transcript.steps.emplace_back(Step{
            cleanResponse(split(turn.at("text").get_ref<const std::string&>(), "\n")), {{textworld::fullLayer, full}}});
        for (const Document& command : turn.at("admissible")) {
            step.valid.push_back("> " + command.get<std::string>());
        }
    }
    textworld::deriveLayers(transcript);
    return transcript;
}

std::string readRecording(const SourceFile& file, Reading& reading) {
    reading.forEachRecord(file, [&](const Document& play) { reading.add(readPlay(play)); });
    return "textworld-recording";
}

} // namespace

Reader recordingReader() {
    return {.name = "textworld-recording",
            .recognises =
                [](const SourceFile& file, const ReadOptions&) {
                    return file.sample().contains("recording") && file.sample().contains("turns");
                },
            .read = readRecording,
            .readsJson = true};
}

} // namespace statelens
