#pragma once

#include "answers/fact_probabilities.h"

namespace statelens {

/// A run's model with the forms in which the run asks it, for tools that work on its activations. The predictor that
/// gave it must outlive it.
struct OpenedModel {
    /// What the model reads for the context that ends with a step.
    using Source = std::function<TokenIds(const Transcript& transcript, std::size_t step)>;

    const LanguageModel& language;
    Source stateSource; ///< these two differ only in a prompted run
    Source sentenceSource;
    /// A run that writes no states has the form of a sentence here.
    PhraseTokens phrases;
    bool takesAnyOrder = false; ///< of the entities in a state
    /// A next sentence at temperature 1 for each stream, after the batch's only context.
    std::function<std::vector<std::string>(const ContextBatch& batch, const std::vector<Random>& streams)> sample;
};

} // namespace statelens
