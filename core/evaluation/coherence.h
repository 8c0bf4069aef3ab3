#pragma once

#include "evaluation/text_metrics.h"

namespace statelens {

/// What always writing the same sentence scores. In a game it is one command and one response.
struct ConstantBaseline {
    std::vector<std::string> sentences;
    double value = 0;
    std::map<std::string, double> parts; ///< each with the sentences that are best for that part

    /// `"look"`, or `"look" and "Taken."`
    std::string quoted() const;
};

/// It looks among the pool, the simulator's own sentences and a game's commonest responses.
ConstantBaseline constantBaseline(const TextCases& cases, const SentencePool& pool, const Task& task);

Metric coherence(const TextCases& cases, const std::vector<std::vector<Sample>>& samples,
                 const ConstantBaseline& baseline);

} // namespace statelens
