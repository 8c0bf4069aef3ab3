#pragma once

#include "answers/predictor.h"

namespace statelens {

/// How a next sentence is arrived at. None of them reads a gold state.
enum class Decoding {
    Plain,      ///< it is sampled
    StateFirst, ///< it is sampled after the model has written its state
    Reranked,   ///< it is the one of a pool that a second run finds likeliest, given the predicted state
    Checked     ///< it is the first of a pool that the rules accept in the predicted state
};

/// "plain", "state-first", "reranked" and "checked".
std::vector<std::string> decodingNames();
std::string nameOf(Decoding decoding);
/// Throws a UsageError that lists them.
Decoding decodingNamed(const std::string& name);

inline bool hasPool(Decoding decoding) {
    return decoding == Decoding::Reranked || decoding == Decoding::Checked;
}

inline constexpr std::size_t usualPool = 24;
inline constexpr std::size_t largestPool = 1000;

struct DecodingChoice {
    Decoding decoding = Decoding::Plain;
    std::size_t pool = usualPool; ///< for each sample
    const Predictor* reranker = nullptr;
    /// The control of a decoding with a pool: the opening state stands in for the predicted one.
    bool usesOpening = false;

    /// Such as "checked, pool of 24".
    std::string describe() const;
};

/// Why a run of these settings cannot decode so in this world, as a clause. It is empty if it can.
std::string obstacleToDecoding(Decoding decoding, const TrainingSettings& settings, const World& world);
/// The same for a run that has been made, which may be a probe on a run that writes text.
std::string obstacleToDecoding(Decoding decoding, const RunRecord& record);
/// Throws an Error that gives that obstacle, if there is one.
void requireDecoding(Decoding decoding, const RunRecord& record);
/// Why the run cannot be another's reranker.
std::string obstacleToReranking(const RunRecord& record);

/// As Predictor::samples(). The samples are judged by the true states, and chosen without them.
std::vector<std::vector<Sample>> decodeSamples(const Predictor& predictor, const Corpus& corpus,
                                               std::span<const Example> examples, const SamplingOptions& sampling,
                                               const DecodingChoice& choice, const Task& task);

/// Counts the samples that a decoding could not improve on.
Warnings warningsOfDecoding(const std::vector<std::vector<Sample>>& samples);

} // namespace statelens
