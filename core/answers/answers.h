#pragma once

#include "worlds/world.h"

#include <optional>

// What a run says of a context, wherever that comes from.

namespace statelens {

struct StateAlternative {
    State facts; ///< canonical
    /// Of the entity's phrases, given the words that name it. Absent where the run cannot tell, or was not asked to.
    std::optional<double> probability;
};

struct EntityPrediction {
    std::string entity;
    /// The run's answer, and then the likeliest others. It is never empty.
    std::vector<StateAlternative> alternatives;
};

using StatePrediction = std::vector<EntityPrediction>;

/// Each entity's first alternative.
State bestState(const StatePrediction& prediction);
/// The facts by entity, without probabilities.
StatePrediction predictionOf(const State& facts);
/// The product of the entities' probabilities, if each has one.
std::optional<double> jointProbability(const StatePrediction& prediction);

struct StateAnswer {
    /// A run that was trained where the domain lists its states chooses among those. Otherwise they are as written.
    StatePrediction entities;
    ParsedState written;
    std::optional<std::string> text;   ///< as the model wrote it
    std::optional<double> probability; ///< of the whole state
    bool isEndless = false;            ///< a trained model was still writing it when it reached its limit of tokens

    /// Nothing of it could be read as a fact, so it is wrong whatever is true.
    bool isUnreadable() const { return entities.empty() && written.facts.empty() && written.unparsablePhrases > 0; }
};

/// Nothing stands for a context that the run has no answer for. That is not a wrong answer.
using StateAnswers = std::vector<std::optional<StateAnswer>>;

/// The parts of an answer that are needed, since each costs time. A run may give more.
struct StateWishes {
    bool entities = true;
    std::size_t alternatives = 0; ///< for each entity, with their probabilities
    bool written = false;
    bool probability = false;
    std::string layer; ///< whose spelling loose matching adopts; empty for the run's own
};

struct SamplingOptions {
    std::size_t count = 5;
    double temperature = 1;
    std::uint64_t seed = 1;
    std::size_t maxTokens = 0;     ///< 0 is the domain's longest sentence
    std::size_t skipped = 0;       ///< how many of a context's samples have been drawn before these
    bool writesStateFirst = false; ///< for a run that can write a sentence either way

    /// One stream for each sample. They do not depend on which other contexts are asked about.
    std::vector<Random> streamsFor(const Transcript& transcript, std::size_t step) const;
    std::size_t longestIn(const World& world) const { return maxTokens > 0 ? maxTokens : world.longestSentence(); }
};

struct TurnedDown {
    std::string text;
    std::string reason;
};

/// What a decoding made of a sample. It is unchecked where the model gave no state, or the rules have nothing to say.
enum class SampleCheck { None, Passed, NonePassed, Unchecked };

struct Sample {
    std::string text;
    std::optional<Judgement> judgement; ///< the forgiving one; absent where the context cannot be judged
    Verdict strictVerdict = Verdict::Unreadable;
    SampleCheck check = SampleCheck::None;
    std::vector<TurnedDown> turnedDown; ///< the others of its pool that were looked at
};

/// A sentence with the judge's verdict as the one that follows the step.
Sample judgedSample(const Transcript& transcript, std::size_t step, std::string sentence);

struct SentenceScore {
    double logProbability = 0;
    std::size_t tokens = 0;
    std::size_t bytes = 0; ///< of the sentence, or of as much of it as fitted
};

struct ScoredToken {
    std::string text;
    double probability = 0;
    /// The likeliest other tokens at its place, best first, if they were asked for.
    std::vector<std::pair<std::string, double>> rivals;
};

} // namespace statelens
