#pragma once

#include "training/language_model.h"
#include "training/training_data.h"

namespace statelens {

struct StateCandidateScore {
    std::string text;
    double stateLogProbability = 0; ///< log p(S | T)
    double nextLogProbability = 0;  ///< log p(T′ | S, T)
};

/// The states that were sampled for one unannotated example, and the one that is learned.
struct ImputedState {
    std::string transcript;
    std::size_t step = 0;
    std::vector<StateCandidateScore> candidates;
    std::size_t chosen = 0;
    TokenIds labels; ///< of the chosen one, as it was sampled
};

/// One relabelling pass of latent supervision.
struct ImputationRound {
    std::vector<ImputedState> states; ///< for the unannotated training items, in their order
    /// Against the withheld gold states, which do nothing else: how many there are, and the means over them.
    std::size_t measured = 0;
    double factF1 = 0;
    double exactShare = 0;
};

/// `scorer` gives p(T′ | S, T). It and the state decoder of `language` are only read.
ImputationRound imputeStates(const TrainingData& data, const LanguageModel& language, const LanguageModel& scorer,
                             std::size_t candidates, Random random, const Task& task);

void writeRound(const std::filesystem::path& file, const ImputationRound& round);
ImputationRound readRound(const std::filesystem::path& file);

} // namespace statelens
