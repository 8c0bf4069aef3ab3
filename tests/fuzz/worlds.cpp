// A domain, a problem, a wording and some sentences, parted by form feeds. They are either refused with an Error, or
// give transcripts that the judge accepts.

#include "support/error.h"
#include "worlds/settling.h"
#include "worlds/state_graph.h"

namespace statelens {
namespace {

void readSentences(const World& world, const Transcript& start, std::string_view text) {
    Corpus corpus{.transcripts = {{.background = start.background}}};
    for (const std::string_view line : split(text, "\n")) {
        corpus.transcripts[0].steps.push_back({std::string(line)});
        world.simulator().judge(start, 0, line, Strictness::Forgiving);
        stateGraphOf(world, world.parseState(line).facts);
    }
    settleWorlds(corpus, &world, "sentences", {});
}

void requireCoherent(const World& world, const Transcript& walk) {
    for (std::size_t step = 1; step < walk.steps.size(); ++step) {
        const Judgement judgement = world.simulator().judge(walk, step - 1, walk.steps[step].text, Strictness::Strict);
        if (judgement.verdict != Verdict::Coherent || judgement.state != *walk.steps[step].state(goldLayer)) {
            std::abort();
        }
    }
}

} // namespace
} // namespace statelens

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace statelens;
    std::vector<std::string_view> parts = split({bytes, size}, "\f");
    parts.resize(4);
    try {
        const World& boxes = worldNamed("boxes");
        readSentences(boxes, generateTranscripts(boxes, 1, 1).front(), parts[3]);
        const auto world = makeWorld({{"domain", std::string(parts[0])},
                                      {"wording", std::string(parts[2])},
                                      {{"problem", std::string(parts[1])}}});
        const Transcript walk = generateCorpus(*world, 1, 1, {.length = 3}).transcripts.front();
        requireCoherent(*world, walk);
        world->validSentences(walk, 0);
        readSentences(*world, walk, parts[3]);
        readSentences(*world, walk, walk.steps.front().text);
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
