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

/// One account of a corpus's states: a layer, another file's layer, imputed states or predictions.
using Account = std::map<Example, SharedState>;

/// A layer of `other`, laid over `corpus`. Transcripts pair up by id, or else by their text, and steps by number.
/// Namesakes with another number of steps are different transcripts.
Account accountOfLayer(const Corpus& corpus, const Corpus& other, const std::string& layer);
Account accountOfRound(const Corpus& corpus, const ImputationRound& round);

/// The corpus with the account as a layer, in place of any of that name.
Corpus withLayer(Corpus corpus, const std::string& layer, const Account& account);

} // namespace statelens
