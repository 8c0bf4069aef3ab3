#pragma once

#include "answers/predictor.h"

namespace statelens {

/// All that a decoding may know of some contexts: their text, and a state for each that is not the gold one.
struct Beliefs {
    /// The corpus without any annotation, so that nothing can read one by mistake.
    Corpus texts;
    std::vector<Example> examples;
    std::vector<std::optional<State>> states; ///< absent where there is none to go by
};

Beliefs predictedBeliefs(const Predictor& predictor, const Corpus& corpus, std::span<const Example> examples,
                         const Task& task);
/// For a control. Each state is the opening's, as its text gives it, or else as the layer does.
Beliefs openingBeliefs(const Corpus& corpus, std::span<const Example> examples, const std::string& layer);

/// What the simulator reads from the first step's text alone.
std::optional<State> openingInText(const Transcript& transcript);

} // namespace statelens
