#include "models/decoding/generation.h"

#include "models/decoding/tree_decoder.h"
#include "models/ops/softmax.h"

namespace statelens {
namespace {

struct Sequence {
    std::size_t request;
    TreeDecoder::Node last;
    Random random;
    std::size_t room; ///< for more tokens
};

/// By the inverse distribution function. Each sequence draws from its own stream, so batching changes nothing.
at::Tensor sample(const at::Tensor& logits, std::span<Sequence> sequences, double temperature, const Pass& pass) {
    std::vector<float> draws;
    for (Sequence& sequence : sequences) {
        // Safely below 1, so that rounding cannot step past the last possible token.
        draws.push_back(static_cast<float>(sequence.random.uniform() * (1 - 1e-6)));
    }
    at::Tensor weights = logits.to(at::kFloat);
    if (temperature != 1) {
        weights.div_(temperature);
    }
    const at::Tensor normalisers = logNormalisers(weights, pass);
    toProbabilities(weights, normalisers, at::ones_like(normalisers), pass);
    const at::Tensor cumulative = weights.cumsum_(1);
    const at::Tensor thresholds = (pass.tensor(draws) * cumulative.select(1, -1)).unsqueeze(1);
    return at::searchsorted(cumulative, thresholds, /*out_int32=*/false, /*right=*/true)
        .squeeze(1)
        .clamp_max(logits.size(1) - 1);
}

class Generator {
public:
    Generator(const Network& network, const Encodings& encodings, std::span<const GenerationRequest> requests,
              const GenerationOptions& generation, const DecodingOptions& options)
        : decoder_(network, encodings, options), generation_(generation), endTokens_(generation.endTokens),
          results_(requests.size()) {
        endTokens_.push_back(network.architecture().end);
        const auto maxLength = static_cast<std::size_t>(network.architecture().maxLength);
        for (std::size_t index = 0; index < requests.size() && generation.maxTokens > 0; ++index) {
            const GenerationRequest& request = requests[index];
            const bool repeats = index > 0 && request.context == requests[index - 1].context &&
                                 request.prefix == requests[index - 1].prefix;
            active_.push_back({index, repeats ? active_.back().last : decoder_.start(request.context, request.prefix),
                               request.random, std::min(generation.maxTokens, maxLength - request.prefix.size())});
        }
    }

    std::vector<TokenIds> run() {
        // Looking at the tokens makes the host wait for a GPU, so there it happens once in several steps.
        const std::size_t stepsBetweenLooks = decoder_.pass().cpuKernels ? 1 : 8;
        while (!active_.empty()) {
            const auto steps = std::min(stepsBetweenLooks, std::ranges::min(active_, {}, &Sequence::room).room);
            std::vector<at::Tensor> chosen{choose({})};
            while (chosen.size() < steps) {
                for (Sequence& sequence : active_) {
                    sequence.last = decoder_.add(sequence.last, 0);
                }
                chosen.push_back(choose(chosen.back()));
            }
            collect(at::stack(chosen, 1).cpu());
        }
        return std::move(results_);
    }

private:
    at::Tensor choose(const at::Tensor& tokensOnDevice) {
        std::vector<TreeDecoder::Node> nodes;
        std::ranges::transform(active_, std::back_inserter(nodes), &Sequence::last);
        std::vector<at::Tensor> parts;
        decoder_.forEachChunkOfLogits(
            decoder_.compute(nodes, tokensOnDevice), [&](const at::Tensor& logits, std::int64_t firstRow) {
                parts.push_back(generation_.temperature == 0
                                    ? logits.argmax(1)
                                    : sample(logits, std::span(active_).subspan(firstRow, logits.size(0)),
                                             generation_.temperature, decoder_.pass()));
            });
        return at::cat(parts);
    }

    /// Takes [sequences, steps] tokens, and keeps only the sequences that go on.
    void collect(const at::Tensor& chosen) {
        const auto tokens = chosen.accessor<std::int64_t, 2>();
        std::vector<Sequence> unfinished;
        std::map<std::pair<TreeDecoder::Node, TokenId>, TreeDecoder::Node> children;
        for (std::int64_t row = 0; row < tokens.size(0); ++row) {
            Sequence sequence = active_[row];
            TokenIds& result = results_[sequence.request];
            for (std::int64_t step = 0; step < tokens.size(1) && sequence.room > 0; ++step) {
                result.push_back(static_cast<TokenId>(tokens[row][step]));
                sequence.room = std::ranges::count(endTokens_, result.back()) > 0 ? 0 : sequence.room - 1;
            }
            if (sequence.room > 0) {
                // Samples of one context often agree for a while, and share their nodes until they part.
                const auto [child, isNew] = children.try_emplace({sequence.last, result.back()}, 0);
                if (isNew) {
                    child->second = decoder_.add(sequence.last, result.back());
                }
                sequence.last = child->second;
                unfinished.push_back(sequence);
            }
        }
        active_ = std::move(unfinished);
    }

    TreeDecoder decoder_;
    const GenerationOptions& generation_;
    TokenIds endTokens_;
    std::vector<Sequence> active_;
    std::vector<TokenIds> results_;
};

} // namespace

std::vector<TokenIds> generateTokens(const Network& network, const Encodings& encodings,
                                     std::span<const GenerationRequest> requests, const GenerationOptions& generation,
                                     const DecodingOptions& options) {
    return Generator(network, encodings, requests, generation, options).run();
}

} // namespace statelens
