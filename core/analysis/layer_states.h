#pragma once

#include "corpus/corpus.h"
#include "training/imputation.h"

#include <unordered_map>

namespace statelens {

/// Finds a corpus's steps by their transcript's id. The corpus must outlive it.
class StepIndex {
public:
    explicit StepIndex(const Corpus& corpus);

    std::optional<Example> find(const std::string& transcript, std::size_t step) const;

private:
    const Corpus& corpus_;
    std::unordered_map<std::string_view, std::size_t> places_;
};

/// The states of one layer, by step. It may be the corpus's own layer, another file's layer, imputed states or
/// predictions.
using LayerStates = std::map<Example, SharedState>;

/// Null where the layer does not annotate the step.
inline const State* stateIn(const LayerStates& layer, const Example& example) {
    const auto found = layer.find(example);
    return found == layer.end() ? nullptr : found->second.get();
}

/// A layer of `other`, laid over `corpus`. Transcripts pair up by id, or else by their text, and steps by number.
/// Namesakes with another number of steps are different transcripts.
LayerStates statesOfLayer(const Corpus& corpus, const Corpus& other, const std::string& layer);
LayerStates statesOfRound(const Corpus& corpus, const ImputationRound& round);

/// The corpus with the states as a layer, in place of any of that name.
Corpus withLayer(Corpus corpus, const std::string& layer, const LayerStates& layerStates);

} // namespace statelens
