// Any file is either refused with an Error, or gives transcripts that can be worded and judged and that survive the
// native file.

#include "formats/formats.h"
#include "input_file.h"
#include "worlds/world.h"

namespace {

/// The input's length picks the options, so that every input stays an ordinary file. Most are read without any.
statelens::ReadOptions optionsFor(std::size_t size) {
    static const std::vector<std::string> formats = statelens::formatNames();
    statelens::ReadOptions options{.skipBadRecords = true};
    if (size % 8 == 5) {
        options.format = formats[size / 8 % formats.size()];
    } else if (size % 8 == 6) {
        options.columns = {{"text", "sentences"}, {"states", "state"}};
    } else if (size % 16 == 7) {
        options.encoding = "windows-1252";
    } else if (size % 16 == 15) {
        options.edition = statelens::Edition::First;
    }
    return options;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    using namespace statelens;
    Corpus corpus;
    try {
        corpus = readCorpus(inputFile({bytes, size}), {}, optionsFor(size));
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
    if (toNativeText(
            readCorpus(inputFile(native), {}, {.edition = optionsFor(size).edition, .format = "native"}).transcripts) !=
        native) {
        std::abort();
    }
    return 0;
}
