#include "worlds/alchemy/alchemy_parts.h"

#include "support/error.h"
#include "worlds/alchemy/generator.h"
#include "worlds/alchemy/judge.h"
#include "worlds/alchemy/recombination.h"
#include "worlds/alchemy/variation.h"
#include "worlds/alchemy/wording.h"

#include <algorithm>

namespace statelens::alchemy {
namespace {

const std::vector<FaultSigns>& signsOfFaults() {
    static const std::vector<FaultSigns> kinds{
        {"overflow", {"would overflow"}},
        {"empty beaker", {" is empty"}},
        {"nothing to mix", {"mixing ", "a mixture"}},
        {"wrong amount", {"holds only", "has only", "whole number", "take nothing", "amount", "no such beaker holds"}},
        {"wrong colour", {"no beaker holds", "does not hold", "lies under", " chemical"}},
        {"no such beaker", {"no beaker", "two different beakers", "into itself"}},
        {"no such step", {"earlier instruction", "has not happened"}}};
    return kinds;
}

} // namespace

Judgement AlchemySimulator::judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                                  Strictness /*strictness*/) const {
    return withFaultBySigns(judgeSentence(transcript, step, sentence, parser_), signsOfFaults());
}

std::vector<std::string> AlchemySimulator::validSentences(const Transcript& transcript, std::size_t step) const {
    std::vector<std::string> sentences;
    // Two different actions never end in the same state.
    if (const auto scene = sceneAfter(transcript, step, parser_)) {
        std::ranges::transform(possibleActions(scene->bench), std::back_inserter(sentences), plainSentence);
    }
    return sentences;
}

std::vector<std::string> AlchemySimulator::faultKinds() const {
    return kindsOf(signsOfFaults());
}

std::vector<ReplayDoubt> AlchemySimulator::replay(Transcript& transcript, std::size_t first) const {
    for (std::size_t step = first; step < transcript.steps.size(); ++step) {
        const std::string& text = transcript.steps[step].text;
        const auto opening = step == 0 ? parseBench(text) : std::nullopt;
        const auto state = step > 0  ? judge(transcript, step - 1, text, Strictness::Forgiving).state
                           : opening ? std::optional(stateOf(*opening))
                                     : std::nullopt;
        if (!state) {
            break;
        }
        transcript.steps[step].states[goldLayer] = *state;
    }
    return {};
}

Transcript AlchemyGenerator::generate(Random& random, const TranscriptShape& shape) const {
    if (shape.length != usualLength() || shape.scramble > 0) {
        throw UsageError(
            "an Alchemy transcript has five instructions and a random opening, so it takes no length or scramble");
    }
    return generateTranscript(random);
}

Transcript AlchemyAugmenter::vary(const Transcript& transcript, Random& random) const {
    return varied(transcript, parser_.lexicon(), random);
}

Recombiner AlchemyAugmenter::recombiner(const Corpus& corpus, std::span<const Example> contexts) const {
    return recombinerOf(corpus, contexts, parser_);
}

} // namespace statelens::alchemy
