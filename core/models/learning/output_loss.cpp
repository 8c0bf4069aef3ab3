#include "models/learning/output_loss.h"

#include "models/ops/softmax.h"

#include <ATen/Parallel.h>
#include <c10/core/AutogradState.h>
#include <torch/csrc/autograd/autograd.h>

namespace statelens {
namespace {

void banByTerm(const at::Tensor& logits, const at::Tensor& termOfRow, std::span<const LossTerm> terms) {
    for (std::int64_t term = 0; term < std::ssize(terms); ++term) {
        for (const TokenId token : terms[term].bannedWhenMeasuring) {
            logits.select(1, token).masked_fill_(termOfRow == term, -std::numeric_limits<double>::infinity());
        }
    }
}

} // namespace

void Labels::add(const Target& target) {
    labels.insert(labels.end(), target.labels.begin(), target.labels.end());
    terms.insert(terms.end(), target.labels.size(), static_cast<std::int64_t>(target.term));
    weights.insert(weights.end(), target.labels.size(), target.weight);
}

OutputLoss::OutputLoss(std::span<const LossTerm> terms, std::span<const float> tokenWeights, const Pass& pass)
    : terms_(terms), tokenWeights_(tokenWeights), pass_(pass),
      lossByTerm_(at::zeros({std::ssize(terms)}, at::device(pass.device).dtype(at::kDouble))) {}

void OutputLoss::add(const Stack& decoder, const at::Tensor& hidden, const Labels& labelled) {
    const at::NoGradGuard noGradients;
    const at::Tensor allLabels = pass_.tensor(labelled.labels).unsqueeze(1);
    const at::Tensor allTerms = pass_.tensor(labelled.terms);
    std::vector<float> rowWeights = labelled.weights;
    for (std::size_t row = 0; pass_.learning && row < rowWeights.size(); ++row) {
        rowWeights[row] *= tokenWeights_[labelled.terms[row]];
    }
    const at::Tensor allWeights = pass_.tensor(rowWeights);
    // Each chunk costs a pass over the whole table's gradient, so they are few and even.
    constexpr std::int64_t cpuBudget = 48'000'000;
    const auto chunks = at::divup(hidden.size(0), rowsPerChunk(decoder.vocabularySize, cpuBudget, pass_));
    const auto rows = at::divup(hidden.size(0), chunks);

    std::vector<at::Tensor> gradients;
    for (std::int64_t first = 0; first < hidden.size(0); first += rows) {
        const at::Tensor part = hidden.slice(0, first, first + rows);
        const at::Tensor labels = allLabels.slice(0, first, first + rows);
        const at::Tensor termOfRow = allTerms.slice(0, first, first + rows);
        const at::Tensor logits = decoder.logits(part, pass_);
        if (!pass_.learning) {
            banByTerm(logits, termOfRow, terms_);
        }
        const at::Tensor normalisers = logNormalisers(logits, pass_);
        const at::Tensor losses = normalisers - logits.gather(1, labels).squeeze(1);
        lossByTerm_.index_add_(0, termOfRow, losses.to(at::kDouble));
        if (pass_.learning) {
            const at::Tensor weights = allWeights.slice(0, first, first + rows);
            toProbabilities(logits, normalisers, weights, pass_);
            logits.scatter_(1, labels, (at::expm1(-losses) * weights).unsqueeze(1).to(pass_.productType));
            gradients.push_back(decoder.logitsBackward(part, logits, pass_));
        }
    }
    if (pass_.learning) {
        outputs_.push_back(hidden);
        gradients_.push_back(at::cat(gradients));
    }
}

at::Tensor OutputLoss::finish() {
    if (!outputs_.empty()) {
        // Otherwise the backward passes of all threads that share a GPU would queue for one thread of LibTorch's.
        c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
        torch::autograd::backward(outputs_, gradients_);
    }
    return lossByTerm_;
}

} // namespace statelens
