#include "training/cuts.h"

#include "training/sources.h"

namespace statelens {

std::size_t CutFinder::firstCutStep(const Transcript& transcript) const {
    const auto isCut = [&](std::size_t step) {
        return codec_.isOverlong(visibleContext(world_, transcript, step, codec_));
    };
    std::size_t low = 0;
    std::size_t high = transcript.steps.size() - 1;
    if (!isCut(high)) {
        return transcript.steps.size();
    }
    // A context only grows with its step.
    while (low < high) {
        const std::size_t middle = (low + high) / 2;
        if (isCut(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

bool CutFinder::cutsContext(const Transcript& transcript, std::size_t step) {
    if (std::exchange(transcript_, &transcript) != &transcript) {
        firstCutStep_ = firstCutStep(transcript);
    }
    return step >= firstCutStep_;
}

bool CutFinder::cutsState(const State& state, bool marked, std::size_t reserved) {
    // Facts recur from step to step, so their lengths are kept. Their sum is off by a few tokens at a state's ends.
    constexpr std::size_t margin = 16;
    const StateWording wording{world_.phraseDelimiter(), marked};
    std::size_t tokens = reserved;
    for (const Fact& fact : state) {
        const auto [known, isNew] = tokensOfFacts_.try_emplace(fact, 0);
        for (const std::string& phrase : isNew ? world_.statePhrases({fact}) : std::vector<std::string>()) {
            known->second += codec_.statePiece(phrase, {}, wording).size();
        }
        tokens += known->second;
        if (tokens > codec_.targetLength() + margin) {
            return true;
        }
    }
    if (tokens + margin <= codec_.targetLength()) {
        return false;
    }
    const TokenIds target = codec_.stateTarget(world_.statePhrases(state), wording);
    return target.back() != codec_.stateClosing(marked) || target.size() + reserved > codec_.targetLength();
}

Warnings Cuts::warnings(const std::string& role) const {
    const std::string prefix = role == "evaluated" ? "cut_" : "cut_" + role + "_";
    const auto start = [&](std::size_t count, const char* what, std::size_t length) {
        return concat(count, " of ", examples, " ", role, " ", what, " too long for ",
                      isDecoderOnly ? "their share of the model's length, " : "the model's ", length, " tokens, ");
    };
    Warnings found;
    addWarning(found, {prefix + "contexts", sources.size(),
                       start(sources.size(), "contexts are", sourceLength) +
                           (isDecoderOnly ? "and lose their oldest steps." : "and keep only their end."),
                       "Shorten or divide the transcripts."});
    addWarning(found, {prefix + "states", states,
                       start(states, "contexts have a state that is", targetLength) +
                           "so it is cut and its last facts are lost.",
                       "Use a layer with fewer facts, or shorter names."});
    addWarning(found, {prefix + "sentences", sentences,
                       start(sentences, "contexts have a next sentence that is", targetLength) + "so it is cut.",
                       "Divide such a step into several."});
    return found;
}

Cuts countCuts(const Corpus& corpus, std::span<const Example> examples, const std::vector<bool>& hasState,
               const ExampleUse& use, const World& world, const TokenCodec& codec, const Task& task) {
    CutFinder finder(world, codec);
    Cuts cuts{.examples = examples.size(),
              .sourceLength = codec.sourceLength(),
              .targetLength = codec.targetLength() / (use.sharing == ExampleUse::Sharing::Halves ? 2 : 1),
              .isDecoderOnly = codec.isDecoderOnly()};
    for (std::size_t index = 0; index < examples.size(); ++index) {
        throwIfStopped(task.stop);
        const Transcript& transcript = corpus.transcripts[examples[index].transcript];
        const std::size_t step = examples[index].step;
        const State* state = hasState.empty() || hasState[index] ? transcript.steps[step].state(use.layer) : nullptr;
        const bool readsContext = !readsState(use.source) || use.source == SourceKind::ContextAndState;
        if ((readsContext && finder.cutsContext(transcript, step)) ||
            (readsState(use.source) && state != nullptr &&
             codec.isOverlong(sourceText(use.source, world, transcript, step, *state, codec)))) {
            cuts.sources.insert(examples[index]);
        }
        const std::size_t half = use.sharing == ExampleUse::Sharing::Halves ? codec.targetLength() / 2 : 0;
        if (use.writesStates && state != nullptr && finder.cutsState(*state, use.marksStates, half)) {
            ++cuts.states;
        }
        if (!use.writesText || step + 1 == transcript.steps.size()) {
            continue;
        }
        const std::string& sentence = transcript.steps[step + 1].text;
        if (codec.isOverlongSentence(sentence) || (half > 0 && codec.closedText(sentence).size() > half) ||
            (use.sharing == ExampleUse::Sharing::InTurn && state != nullptr &&
             finder.cutsState(*state, true, codec.closedText(sentence).size()))) {
            ++cuts.sentences;
        }
    }
    return cuts;
}

} // namespace statelens
