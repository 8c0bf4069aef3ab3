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
    std::vector<double> draws;
    for (Sequence& sequence : sequences) {
        // Safely below 1, so that rounding cannot step past the last possible token.
        draws.push_back(sequence.random.uniform() * (1 - 1e-6));
    }
    at::Tensor weights = logits.to(at::kFloat);
    if (temperature != 1) {
        weights.div_(temperature);
    }
    // A GPU adds floats up in an order that lets their running sum rise at a token of probability zero. Sums of whole
    // numbers are exact, so a banned token can never be drawn.
    constexpr double certainty = 1LL << 50;
    const at::Tensor normalisers = logNormalisers(weights, pass);
    toProbabilities(weights, normalisers, at::full_like(normalisers, certainty), pass);
    const at::Tensor cumulative = weights.to(at::kLong).cumsum_(1);
    const at::Tensor thresholds = (pass.tensor(draws) * cumulative.select(1, -1)).to(at::kLong).unsqueeze(1);
    return at::searchsorted(cumulative, thresholds, /*out_int32=*/false, /*right=*/true).squeeze(1);
}

/// How many tokens the request may still write.
std::size_t roomOf(const GenerationRequest& request, const GenerationOptions& generation, const Network& network,
                   const Contexts& contexts) {
    const auto maxLength = static_cast<std::size_t>(network.architecture().maxLength);
    const std::size_t taken = contexts.data().ends.at(request.context).position + request.prefix.size();
    return std::min(generation.maxTokens, maxLength - std::min(maxLength, taken));
}

class Generator {
public:
    /// No sequence has more than `longest` nodes.
    Generator(const Network& network, const Contexts& contexts, std::span<const GenerationRequest> requests,
              std::int64_t longest, const GenerationOptions& generation, const DecodingOptions& options)
        : sharesNodes_(network.newPass({}).cpuKernels),
          decoder_(network, contexts, options, longest * std::ssize(requests),
                   !sharesNodes_ && !network.architecture().isDecoderOnly()),
          generation_(generation), lastToken_(network.vocabularySize() - 1), endTokens_(generation.endTokens),
          results_(requests.size()) {
        std::ranges::copy(network.architecture().endTokens, std::back_inserter(endTokens_));
        for (std::size_t index = 0; index < requests.size() && generation.maxTokens > 0; ++index) {
            const GenerationRequest& request = requests[index];
            const bool repeats = sharesNodes_ && index > 0 && request.context == requests[index - 1].context &&
                                 request.prefix == requests[index - 1].prefix;
            active_.push_back({index, repeats ? active_.back().last : decoder_.start(request.context, request.prefix),
                               request.random, roomOf(request, generation, network, contexts)});
        }
    }

    std::vector<TokenIds> run() {
        // Looking at the tokens makes the host wait for a GPU, so there it happens once in several steps.
        const std::size_t stepsBetweenLooks = sharesNodes_ ? 1 : 8;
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
        // Damaged weights give probabilities that are not numbers, and even then the token must exist.
        return at::cat(parts).clamp_max_(lastToken_);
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

    /// A processor is spared the arithmetic of samples that agree. A GPU gains more from a chain for each sequence.
    bool sharesNodes_;
    TreeDecoder decoder_;
    const GenerationOptions& generation_;
    std::int64_t lastToken_;
    TokenIds endTokens_;
    std::vector<Sequence> active_;
    std::vector<TokenIds> results_;
};

} // namespace

std::vector<TokenIds> generateTokens(const Network& network, const Contexts& contexts,
                                     std::span<const GenerationRequest> requests, const GenerationOptions& generation,
                                     const DecodingOptions& options) {
    std::int64_t longest = 1;
    for (const GenerationRequest& request : requests) {
        const std::size_t nodes = request.prefix.size() + roomOf(request, generation, network, contexts);
        longest = std::max(longest, static_cast<std::int64_t>(nodes));
    }
    const auto together =
        static_cast<std::size_t>(std::max<std::int64_t>(1, TreeDecoder::mostNodes(network, options) / longest));
    std::vector<TokenIds> results;
    while (results.size() < requests.size()) {
        const auto group = requests.subspan(results.size(), std::min(together, requests.size() - results.size()));
        std::ranges::move(Generator(network, contexts, group, longest, generation, options).run(),
                          std::back_inserter(results));
    }
    return results;
}

} // namespace statelens
