// Any file is either refused with an Error, or gives transcripts that can be worded and judged and that survive the
// native file.

#include "formats/formats.h"
#include "input_file.h"
#include "worlds/world.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace statelens;
    Corpus corpus;
    try {
        corpus = readCorpus(inputFile({bytes, size}), {}, {.skipBadRecords = true});
    } catch (const Error&) {
        return 0;
    }
    for (const Transcript& transcript : corpus.transcripts) {
        const World& world = worldOf(transcript);
        for (std::size_t step = 0; step + 1 < std::min<std::size_t>(transcript.steps.size(), 8); ++step) {
            for (const auto& [layer, state] : transcript.steps[step].states) {
                world.parseState(join(world.statePhrases(*state), world.phraseDelimiter()));
            }
            if (world.canJudge(transcript, step)) {
                world.simulator().judge(transcript, step, transcript.steps[step + 1].text, Strictness::Forgiving);
                world.simulator().validSentences(transcript, step);
            }
        }
    }
    const std::string native = toNativeText(corpus.transcripts);
    if (toNativeText(readCorpus(inputFile(native)).transcripts) != native) {
        std::abort();
    }
    return 0;
}
