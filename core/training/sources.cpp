#include "training/sources.h"

#include "support/strings.h"

namespace statelens {

std::string stateText(const World& world, const State& state) {
    return join(world.statePhrases(state), world.phraseDelimiter() + " ");
}

std::string contextAndState(const World& world, const Transcript& transcript, std::size_t step,
                            const std::string& stateInWords) {
    return world.contextText(transcript, step) + " | " + stateInWords;
}

std::string sourceText(SourceKind kind, const World& world, const Transcript& transcript, std::size_t step,
                       const State& state) {
    if (!readsState(kind)) {
        return world.contextText(transcript, step);
    }
    if (kind == SourceKind::ContextAndState) {
        return contextAndState(world, transcript, step, stateText(world, state));
    }
    const std::string text =
        kind == SourceKind::State ? stateText(world, state) : join(entitiesOf(world.canonical(state)), ", ");
    // A response answers a command, which the state does not show.
    return world.kindAfter(transcript, step) == SentenceKind::Response ? text + " " + transcript.steps[step].text
                                                                       : text;
}

} // namespace statelens
