#pragma once

#include "answers/predictor.h"

namespace statelens {

/// The context that ends with a step.
struct ContextAt {
    const Transcript& transcript;
    std::size_t step = 0;
};

/// One continuation's log-probability, as it was and with other vectors in the context.
struct SplicedSentence {
    std::string text;
    std::optional<bool> fitsContext; ///< by the judge, where there is one
    std::optional<bool> fitsSplice;  ///< if the entity had the donor's state
    double original = 0;
    double spliced = 0;
    double control = 0; ///< the mean over the random spans
};

struct Splice {
    std::string removed; ///< the text of the tokens that went out and came in
    std::string inserted;
    std::vector<SplicedSentence> sentences; ///< the greatest gain first
};

inline constexpr std::size_t spliceControls = 8;

/// Puts the donor's encoder vectors for the entity, or its cached keys and values, in place of the context's own (Li,
/// Nye and Andreas 2021). Each control swaps random spans of the same lengths, clear of the entity. The continuations
/// are those that are valid in the context or in its spliced state, and the samples and true sentences of both
/// contexts.
Splice spliceEntity(const Predictor& predictor, const ContextAt& context, const ContextAt& donor,
                    const std::string& entity, const Task& task);
/// Up to 500 steps of other transcripts at which the layer gives the entity another state than in the example: for each
/// transcript, the one nearest to the example's step.
std::vector<Example> findDonors(const Corpus& corpus, const Example& example, const std::string& entity,
                                const std::string& layer, const Task& task);

Json toJson(const Splice& splice);

} // namespace statelens
