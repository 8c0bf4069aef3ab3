#include "training/sources.h"

#include "support/strings.h"

namespace statelens {

std::string stateText(const World& world, const State& state) {
    return join(world.statePhrases(state), world.phraseDelimiter() + " ");
}

std::size_t firstVisibleStep(const Transcript& transcript, std::size_t step, std::size_t maxLength) {
    // A word is at least one token. The bound on bytes is for scripts that put no spaces between words.
    const std::size_t enoughWords = maxLength + 8;
    const std::size_t enoughBytes = 64 * maxLength;
    std::size_t words = 0;
    std::size_t bytes = 0;
    std::size_t first = step + 1;
    while (first > 0 && words < enoughWords && bytes < enoughBytes) {
        const std::string& text = transcript.steps.at(--first).text;
        bytes += text.size() + 1;
        bool isInWord = false;
        for (const unsigned char letter : text) {
            words += letter > ' ' && !isInWord ? 1 : 0;
            isInWord = letter > ' ';
        }
    }
    return first;
}

std::string visibleContext(const World& world, const Transcript& transcript, std::size_t step,
                           const TokenCodec& codec) {
    const std::size_t first = firstVisibleStep(transcript, step, codec.sourceLength());
    if (!codec.isDecoderOnly()) {
        return world.textOfSteps(transcript, first, step);
    }
    std::vector<std::string> lines;
    for (std::size_t index = first; index <= step; ++index) {
        lines.push_back(codec.asOneLine(transcript.steps[index].text));
    }
    return join(lines, "\n");
}

std::string contextAndState(const std::string& context, const std::string& stateInWords) {
    return context + " | " + stateInWords;
}

std::string sourceText(SourceKind kind, const World& world, const Transcript& transcript, std::size_t step,
                       const State& state, const TokenCodec& codec) {
    if (!readsState(kind)) {
        return visibleContext(world, transcript, step, codec);
    }
    if (kind == SourceKind::ContextAndState) {
        return contextAndState(visibleContext(world, transcript, step, codec), stateText(world, state));
    }
    const std::string text =
        kind == SourceKind::State ? stateText(world, state) : join(entitiesOf(world.canonical(state)), ", ");
    // A response answers a command, which the state does not show.
    return world.kindAfter(transcript, step) == SentenceKind::Response ? text + " " + transcript.steps[step].text
                                                                       : text;
}

} // namespace statelens
