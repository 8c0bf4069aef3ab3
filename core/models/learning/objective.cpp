#include "models/learning/objective.h"

#include "models/ops/softmax.h"

#include <ATen/Parallel.h>
#include <c10/core/AutogradState.h>
#include <torch/csrc/autograd/autograd.h>

namespace statelens {
namespace {

/// One decoder's targets, end to end, an example's together so that they share its source's keys and values.
struct PackedTargets {
    StackInput input{.selfPlan = {.causal = true}};
    std::vector<std::int64_t> tokens;
    std::vector<std::int64_t> labels;
    std::vector<std::int64_t> terms;
};

PackedTargets pack(const Network& network, std::span<const TrainingExample> examples, const Encodings::Data& encodings,
                   std::span<const LossTerm> terms, DecoderRole role) {
    PackedTargets packed;
    for (std::size_t index = 0; index < examples.size(); ++index) {
        for (const Target& target : examples[index].targets) {
            if (terms[target.term].decoder != role) {
                continue;
            }
            const TokenIds& labels = target.labels;
            network.requireValid(labels);
            packed.tokens.push_back(network.architecture().decoderStart);
            packed.tokens.insert(packed.tokens.end(), labels.begin(), labels.end() - 1);
            packed.labels.insert(packed.labels.end(), labels.begin(), labels.end());
            packed.terms.insert(packed.terms.end(), labels.size(), static_cast<std::int64_t>(target.term));
            packed.input.addSequence(std::ssize(labels));
            encodings.addQueries(packed.input.crossPlan, index, std::ssize(labels));
        }
    }
    return packed;
}

void banByTerm(const at::Tensor& logits, const at::Tensor& termOfRow, std::span<const LossTerm> terms) {
    for (std::int64_t term = 0; term < std::ssize(terms); ++term) {
        for (const TokenId token : terms[term].bannedWhenMeasuring) {
            logits.select(1, token).masked_fill_(termOfRow == term, -std::numeric_limits<double>::infinity());
        }
    }
}

/// The output layer, the cross-entropy and their backward pass, in place and a chunk of tokens at a time, so that the
/// logits of a whole batch never exist. Adds to `lossByTerm`, and when learning gives the gradient of `hidden`.
at::Tensor outputLoss(const Stack& decoder, const at::Tensor& hidden, const PackedTargets& packed,
                      std::span<const LossTerm> terms, std::span<const float> tokenWeights,
                      const at::Tensor& lossByTerm, const Pass& pass) {
    const at::NoGradGuard noGradients;
    const at::Tensor allLabels = pass.tensor(packed.labels).unsqueeze(1);
    const at::Tensor allTerms = pass.tensor(packed.terms);
    const at::Tensor weightByTerm = pass.tensor(std::vector(tokenWeights.begin(), tokenWeights.end()));
    // Each chunk costs a pass over the whole table's gradient, so they are few and even.
    constexpr std::int64_t cpuBudget = 48'000'000;
    const auto chunks = at::divup(hidden.size(0), rowsPerChunk(decoder.vocabularySize, cpuBudget, pass));
    const auto rows = at::divup(hidden.size(0), chunks);

    std::vector<at::Tensor> gradients;
    for (std::int64_t first = 0; first < hidden.size(0); first += rows) {
        const at::Tensor part = hidden.slice(0, first, first + rows);
        const at::Tensor labels = allLabels.slice(0, first, first + rows);
        const at::Tensor termOfRow = allTerms.slice(0, first, first + rows);
        const at::Tensor logits = decoder.logits(part, pass);
        if (!pass.learning) {
            banByTerm(logits, termOfRow, terms);
        }
        const at::Tensor normalisers = logNormalisers(logits, pass);
        const at::Tensor losses = normalisers - logits.gather(1, labels).squeeze(1);
        lossByTerm.index_add_(0, termOfRow, losses.to(at::kDouble));
        if (pass.learning) {
            const at::Tensor weights = weightByTerm.index_select(0, termOfRow);
            toProbabilities(logits, normalisers, weights, pass);
            logits.scatter_(1, labels, (at::expm1(-losses) * weights).unsqueeze(1).to(pass.productType));
            gradients.push_back(decoder.vocabulary.backward(part, logits, pass.productType, pass));
        }
    }
    return pass.learning ? at::cat(gradients) : at::Tensor();
}

} // namespace

std::vector<std::int64_t> countTokens(std::span<const TrainingExample> batch, std::size_t terms) {
    std::vector<std::int64_t> counts(terms);
    for (const TrainingExample& example : batch) {
        for (const Target& target : example.targets) {
            counts.at(target.term) += std::ssize(target.labels);
        }
    }
    return counts;
}

at::Tensor runObjective(const Network& network, std::span<const TrainingExample> examples,
                        const Encodings::Data& encodings, std::span<const LossTerm> terms,
                        std::span<const float> tokenWeights, Pass& pass) {
    at::Tensor lossByTerm = at::zeros({std::ssize(terms)}, at::device(pass.device).dtype(at::kDouble));
    std::vector<at::Tensor> outputs;
    std::vector<at::Tensor> gradients;
    for (const DecoderRole role : {DecoderRole::Main, DecoderRole::State}) {
        PackedTargets packed = pack(network, examples, encodings, terms, role);
        if (packed.tokens.empty()) {
            continue;
        }
        const Stack& decoder = network.decoder(role);
        const std::vector<at::Tensor> source = decoder.project(encodings.hidden, pass);
        packed.input.tokens = pass.tensor(packed.tokens);
        packed.input.source = source;
        outputs.push_back(decoder.run(std::move(packed.input), pass));
        gradients.push_back(outputLoss(decoder, outputs.back(), packed, terms, tokenWeights, lossByTerm, pass));
    }
    if (pass.learning && !outputs.empty()) {
        // Otherwise the backward passes of all threads that share a GPU would queue for one thread of LibTorch's.
        c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
        torch::autograd::backward(outputs, gradients);
    }
    return lossByTerm;
}

} // namespace statelens
