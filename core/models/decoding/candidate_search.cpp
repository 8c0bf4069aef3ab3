#include "models/decoding/candidate_search.h"

#include "models/decoding/tree_decoder.h"
#include "models/ops/softmax.h"

namespace statelens {
namespace {

/// Some of a set's candidates, whose prefix tree fits into the decoder's cache.
struct Share {
    const CandidateSet* set = nullptr;
    std::span<const std::size_t> order; ///< their indices, in the lexicographic order of their tokens
    std::int64_t nodes = 0;             ///< the most that a search of them adds to the decoder
};

/// In lexicographic order, the candidates that share their first `depth` tokens are a range.
struct Branch {
    std::size_t share = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t depth = 0;
    TreeDecoder::Node parent = 0; ///< of the node that holds, or will hold, the last shared token
    double logProbability = 0;    ///< of the shared tokens, which no candidate of the branch can exceed
};

void keepBest(std::vector<ScoredCandidate>& results, std::optional<std::size_t> count) {
    std::ranges::sort(results, [](const ScoredCandidate& a, const ScoredCandidate& b) {
        return std::tie(b.logProbability, a.index) < std::tie(a.logProbability, b.index);
    });
    results.resize(std::min(results.size(), count.value_or(results.size())));
}

/// Walks the prefix trees of several shares together, in waves that are each one batch for the decoder.
class Search {
public:
    Search(const Network& network, const Contexts& contexts, std::span<const Share> shares, std::int64_t nodes,
           std::optional<std::size_t> count, const DecodingOptions& options)
        : decoder_(network, contexts, options, nodes, false), shares_(shares), count_(count), frontiers_(shares.size()),
          results_(shares.size()) {}

    std::vector<std::vector<ScoredCandidate>> run() {
        for (std::size_t share = 0; share < shares_.size(); ++share) {
            open({share, 0, shares_[share].order.size()}, endOfPrefix(*shares_[share].set));
        }
        for (std::size_t wave = 0; !opened_.empty(); ++wave) {
            settle(edgeLogProbabilities());
            for (std::size_t share = 0; share < shares_.size(); ++share) {
                advance(share, wave);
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

    /// The sets of one context share what their prefixes begin with, as those of a state's facts do.
    TreeDecoder::Node endOfPrefix(const CandidateSet& set) {
        if (!roots_.contains(set.context)) {
            roots_[set.context] = decoder_.start(set.context, {});
        }
        TreeDecoder::Node node = roots_.at(set.context);
        for (const TokenId token : set.prefix) {
            const auto [child, isNew] = prefixNodes_.try_emplace({node, token}, 0);
            if (isNew) {
                child->second = decoder_.add(node, token);
            }
            node = child->second;
        }
        return node;
    }

    const TokenIds& candidate(std::size_t share, std::size_t rank) const {
        return shares_[share].set->candidates[shares_[share].order[rank]];
    }

    TokenId lastToken(const Branch& branch) const { return candidate(branch.share, branch.begin)[branch.depth - 1]; }
    bool goesOn(const Branch& branch) const { return candidate(branch.share, branch.end - 1).size() > branch.depth; }

    /// Asks for the next token's probabilities. Where there is nothing to decide, it goes on within the same wave.
    void open(const Branch& branch, TreeDecoder::Node node) {
        const std::size_t from = opened_.size();
        opened_.push_back({node, branch.logProbability});
        const std::size_t firstEdge = edges_.size();
        for (std::size_t rank = branch.begin; rank < branch.end; ++rank) {
            const TokenIds& tokens = candidate(branch.share, rank);
            if (tokens.size() == branch.depth) {
                continue;
            }
            if (edges_.size() == firstEdge || lastToken(edges_.back().branch) != tokens[branch.depth]) {
                edges_.push_back({from, {branch.share, rank, rank, branch.depth + 1, node}});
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
            for (auto rank = branch.begin; rank < branch.end && candidate(branch.share, rank).size() == branch.depth;
                 ++rank) {
                results_[branch.share].push_back({shares_[branch.share].order[rank], branch.logProbability});
            }
            if (edge.opened) {
                opened_[*edge.opened].logProbability = branch.logProbability;
            } else if (goesOn(branch)) {
                frontiers_[branch.share].push_back(branch);
            }
        }
        edges_.clear();
        opened_.clear();
    }

    /// Drops the branches that cannot win, and opens the most promising of the others.
    void advance(std::size_t share, std::size_t wave) {
        auto& results = results_[share];
        auto& frontier = frontiers_[share];
        keepBest(results, count_);
        if (!count_) {
            return;
        }
        if (results.size() == *count_) {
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
    std::span<const Share> shares_;
    std::optional<std::size_t> count_;
    std::vector<std::vector<Branch>> frontiers_;
    std::vector<std::vector<ScoredCandidate>> results_;
    std::vector<Opened> opened_;
    std::vector<Edge> edges_;
    std::map<std::size_t, TreeDecoder::Node> roots_; ///< by context
    std::map<std::pair<TreeDecoder::Node, TokenId>, TreeDecoder::Node> prefixNodes_;
};

/// It leaves out empty candidates.
std::vector<std::size_t> lexicographicOrder(std::span<const TokenIds> candidates, const Network& network) {
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        if (!candidates[index].empty()) {
            network.requireValid(candidates[index]);
            order.push_back(index);
        }
    }
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) { return candidates[a] < candidates[b]; });
    return order;
}

/// Cuts a set into shares of at most `mostNodes` nodes, or of one candidate where that has more.
void addShares(std::vector<Share>& shares, const CandidateSet& set, std::span<const std::size_t> order,
               std::int64_t mostNodes) {
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        // A candidate's last token is only scored, and needs no node.
        const TokenIds& tokens = set.candidates[order[rank]];
        if (rank > 0) {
            const TokenIds& before = set.candidates[order[rank - 1]];
            const std::int64_t added =
                tokens.end() - 1 -
                std::mismatch(tokens.begin(), tokens.end() - 1, before.begin(), before.end() - 1).first;
            if (Share& last = shares.back(); last.nodes + added <= mostNodes) {
                last.order = {last.order.data(), last.order.size() + 1};
                last.nodes += added;
                continue;
            }
        }
        shares.push_back({&set, order.subspan(rank, 1), std::ssize(set.prefix) + std::ssize(tokens)});
    }
}

} // namespace

std::vector<std::vector<ScoredCandidate>> searchCandidates(const Network& network, const Contexts& contexts,
                                                           std::span<const CandidateSet> sets,
                                                           std::optional<std::size_t> count,
                                                           const DecodingOptions& options) {
    const std::int64_t mostNodes = TreeDecoder::mostNodes(network, options);
    // Sets often have the same candidates, which are then sorted once.
    std::map<std::pair<const TokenIds*, std::size_t>, std::vector<std::size_t>> orders;
    std::vector<Share> shares;
    for (const CandidateSet& set : sets) {
        const auto [order, isNew] = orders.try_emplace({set.candidates.data(), set.candidates.size()});
        if (isNew) {
            order->second = lexicographicOrder(set.candidates, network);
        }
        addShares(shares, set, order->second, mostNodes);
    }
    std::vector<std::vector<ScoredCandidate>> results(sets.size());
    for (std::size_t set = 0; set < sets.size(); ++set) {
        for (std::size_t index = 0; index < sets[set].candidates.size(); ++index) {
            // A sum over no tokens is 0.
            if (sets[set].candidates[index].empty()) {
                results[set].push_back({index, 0});
            }
        }
    }
    for (auto first = shares.begin(); first != shares.end();) {
        std::int64_t nodes = first->nodes;
        auto end = first + 1;
        for (; end != shares.end() && nodes + end->nodes <= mostNodes; ++end) {
            nodes += end->nodes;
        }
        for (const auto& ranked : Search(network, contexts, {first, end}, nodes, count, options).run()) {
            auto& ofSet = results[first++->set - sets.data()];
            ofSet.insert(ofSet.end(), ranked.begin(), ranked.end());
        }
    }
    for (auto& ofSet : results) {
        keepBest(ofSet, count);
    }
    return results;
}

} // namespace statelens
