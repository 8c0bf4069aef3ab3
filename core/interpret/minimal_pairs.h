#pragma once

#include "answers/predictor.h"
#include "interpret/pair.h"

// A minimal pair is a context and the same with one other word, in as many tokens, such that the simulator gives an
// entity another state. The answer and the foil are the first tokens in which the two states differ.

namespace statelens {

struct JudgedPair {
    Pair pair;
    Preference preference;
};

/// Why the run gives no minimal pairs for transcripts of this world, as a clause. It is empty if it does.
std::string obstacleToPairs(const RunRecord& record, const World& world);

/// Up to `count` for one entity at one step. Those that the model tells apart come first, and within each part the
/// later changes.
std::vector<JudgedPair> pairsOfCell(const Predictor& predictor, const Corpus& corpus, const Example& example,
                                    const std::string& entity, std::size_t count, std::uint64_t seed, const Task& task);

struct PairDraw {
    std::vector<Pair> pairs;
    Warnings warnings;
};

/// One pair from each of up to `count` transcripts, so that the pairs are independent. None changes an opening, since a
/// model that only copies gets those right. Without an entity, each pair is about one that its change affects.
PairDraw pairsOfCorpus(const Predictor& predictor, const Corpus& corpus, const std::string& entity, std::size_t count,
                       std::uint64_t seed, const Task& task);

} // namespace statelens
