#pragma once

#include "models/learner.h"
#include "models/network/stack.h"

namespace statelens {

/// What each row of a decoder's result is to predict, and the term that it counts in.
struct Labels {
    std::vector<std::int64_t> labels;
    std::vector<std::int64_t> terms;
    std::vector<float> weights;

    void add(const Target& target);
};

/// The loss of one piece of a batch, from the decoders' results on. The arguments must outlive it.
class OutputLoss {
public:
    OutputLoss(std::span<const LossTerm> terms, std::span<const float> tokenWeights, const Pass& pass);

    std::span<const LossTerm> terms() const { return terms_; }
    /// The output layer, the cross-entropy and their backward pass, in place and a chunk of tokens at a time, so that
    /// the logits of a whole batch never exist.
    void add(const Stack& decoder, const at::Tensor& hidden, const Labels& labelled);
    /// Each term's summed loss, as a tensor of doubles on the device. When the pass learns, it first adds the gradient
    /// of the sum of tokenWeights[term] times those losses.
    at::Tensor finish();

private:
    std::span<const LossTerm> terms_;
    std::span<const float> tokenWeights_;
    const Pass& pass_;
    at::Tensor lossByTerm_;
    std::vector<at::Tensor> outputs_;
    std::vector<at::Tensor> gradients_;
};

} // namespace statelens
