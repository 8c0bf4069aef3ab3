#include "models/decoding/candidate_search.h"

#include "models/decoding/tree_decoder.h"
#include "models/ops/softmax.h"

namespace statelens {
namespace {

using Order = std::vector<std::size_t>;

/// In lexicographic order, the candidates that share their first `depth` tokens are a range.
struct Branch {
    std::size_t set = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t depth = 0;
    TreeDecoder::Node parent = 0; ///< of the node that holds, or will hold, the last shared token
    double logProbability = 0;    ///< of the shared tokens, which no candidate of the branch can exceed
};

/// Walks the prefix trees of all sets together, in waves that are each one batch for the decoder.
class Search {
public:
    Search(const Network& network, const Encodings& encodings, std::span<const CandidateSet> sets,
           std::optional<std::size_t> count, const DecodingOptions& options)
        : decoder_(network, encodings, options), sets_(sets), count_(count), frontiers_(sets.size()),
          results_(sets.size()) {
        for (const CandidateSet& set : sets) {
            orders_.push_back(&orderOf(set.candidates, network));
        }
    }

    std::vector<std::vector<ScoredCandidate>> run() {
        for (std::size_t set = 0; set < sets_.size(); ++set) {
            if (!sets_[set].candidates.empty()) {
                open({set, 0, sets_[set].candidates.size()}, decoder_.start(sets_[set].context, sets_[set].prefix));
            }
        }
        for (std::size_t wave = 0; !opened_.empty(); ++wave) {
            settle(edgeLogProbabilities());
            for (std::size_t set = 0; set < sets_.size(); ++set) {
                advance(set, wave);
            }
        }
        return std::move(results_);
    }

private:
    struct Opened {
        TreeDecoder::Node node;
        double logProbability;
    };

    struct Edge {
        std::size_t from; ///< in opened_
        Branch branch;
        std::optional<std::size_t> opened;
    };

    const Order& orderOf(std::span<const TokenIds> candidates, const Network& network) {
        const auto [place, isNew] = sorted_.try_emplace({candidates.data(), candidates.size()}, candidates.size());
        if (isNew) {
            std::ranges::for_each(candidates, [&](const TokenIds& tokens) { network.requireValid(tokens); });
            std::iota(place->second.begin(), place->second.end(), 0);
            std::ranges::sort(place->second,
                              [&](std::size_t a, std::size_t b) { return candidates[a] < candidates[b]; });
        }
        return place->second;
    }

    const TokenIds& candidate(std::size_t set, std::size_t rank) const {
        return sets_[set].candidates[(*orders_[set])[rank]];
    }

    TokenId lastToken(const Branch& branch) const { return candidate(branch.set, branch.begin)[branch.depth - 1]; }
    bool goesOn(const Branch& branch) const { return candidate(branch.set, branch.end - 1).size() > branch.depth; }

    /// Asks for the next token's probabilities. Where there is nothing to decide, it goes on within the same wave.
    void open(const Branch& branch, TreeDecoder::Node node) {
        const std::size_t from = opened_.size();
        opened_.push_back({node, branch.logProbability});
        const std::size_t firstEdge = edges_.size();
        for (std::size_t rank = branch.begin; rank < branch.end; ++rank) {
            const TokenIds& tokens = candidate(branch.set, rank);
            if (tokens.size() == branch.depth) {
                continue;
            }
            if (edges_.size() == firstEdge || lastToken(edges_.back().branch) != tokens[branch.depth]) {
                edges_.push_back({from, {branch.set, rank, rank, branch.depth + 1, node}});
            }
            edges_.back().branch.end = rank + 1;
        }
        const std::size_t lastEdge = edges_.size();
        for (std::size_t edge = firstEdge; edge < lastEdge && (!count_ || lastEdge == firstEdge + 1); ++edge) {
            if (const Branch child = edges_[edge].branch; goesOn(child)) {
                edges_[edge].opened = opened_.size();
                open(child, decoder_.add(node, lastToken(child)));
            }
        }
    }

    /// Edges lie in the order of the nodes that they leave.
    at::Tensor edgeLogProbabilities() {
        std::vector<TreeDecoder::Node> nodes;
        std::ranges::transform(opened_, std::back_inserter(nodes), &Opened::node);
        const Pass& pass = decoder_.pass();
        std::vector<at::Tensor> parts;
        auto edge = edges_.begin();
        decoder_.forEachChunkOfLogits(decoder_.compute(nodes), [&](const at::Tensor& logits, std::int64_t firstRow) {
            std::vector<std::int64_t> rows;
            std::vector<std::int64_t> cells;
            for (; edge != edges_.end() && std::cmp_less(edge->from, firstRow + logits.size(0)); ++edge) {
                rows.push_back(static_cast<std::int64_t>(edge->from) - firstRow);
                cells.push_back(rows.back() * logits.size(1) + lastToken(edge->branch));
            }
            parts.push_back(logits.view(-1).index_select(0, pass.tensor(cells)) -
                            logNormalisers(logits, pass).index_select(0, pass.tensor(rows)));
        });
        return at::cat(parts).cpu();
    }

    void settle(const at::Tensor& logProbabilities) {
        const float* logProbability = logProbabilities.const_data_ptr<float>();
        for (Edge& edge : edges_) {
            Branch& branch = edge.branch;
            branch.logProbability = opened_[edge.from].logProbability + *logProbability++;
            if (std::isnan(branch.logProbability)) {
                throw Error("the model gives probabilities that are not numbers; its weights are damaged");
            }
            for (auto rank = branch.begin; rank < branch.end && candidate(branch.set, rank).size() == branch.depth;
                 ++rank) {
                results_[branch.set].push_back({(*orders_[branch.set])[rank], branch.logProbability});
            }
            if (edge.opened) {
                opened_[*edge.opened].logProbability = branch.logProbability;
            } else if (goesOn(branch)) {
                frontiers_[branch.set].push_back(branch);
            }
        }
        edges_.clear();
        opened_.clear();
    }

    /// Drops the branches that cannot win, and opens the most promising of the others.
    void advance(std::size_t set, std::size_t wave) {
        auto& results = results_[set];
        auto& frontier = frontiers_[set];
        std::ranges::sort(results, [](const ScoredCandidate& a, const ScoredCandidate& b) {
            return std::tie(b.logProbability, a.index) < std::tie(a.logProbability, b.index);
        });
        if (!count_) {
            return;
        }
        if (results.size() >= *count_) {
            results.resize(*count_);
            std::erase_if(frontier, [&](const Branch& branch) {
                return results.empty() || branch.logProbability < results.back().logProbability;
            });
        }
        std::ranges::stable_sort(frontier, {}, &Branch::logProbability);
        // An unsure model prunes little, and is served sooner by fewer, wider waves.
        for (auto width = *count_ << std::min<std::size_t>(wave / 4, 16); width > 0 && !frontier.empty(); --width) {
            open(frontier.back(), decoder_.add(frontier.back().parent, lastToken(frontier.back())));
            frontier.pop_back();
        }
    }

    TreeDecoder decoder_;
    std::span<const CandidateSet> sets_;
    std::optional<std::size_t> count_;
    std::map<std::pair<const TokenIds*, std::size_t>, Order> sorted_; ///< sets often share their candidates
    std::vector<const Order*> orders_;
    std::vector<std::vector<Branch>> frontiers_;
    std::vector<std::vector<ScoredCandidate>> results_;
    std::vector<Opened> opened_;
    std::vector<Edge> edges_;
};

} // namespace

std::vector<std::vector<ScoredCandidate>> searchCandidates(const Network& network, const Encodings& encodings,
                                                           std::span<const CandidateSet> sets,
                                                           std::optional<std::size_t> count,
                                                           const DecodingOptions& options) {
    return Search(network, encodings, sets, count, options).run();
}

} // namespace statelens
