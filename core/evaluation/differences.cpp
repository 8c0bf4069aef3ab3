#include "evaluation/differences.h"
#include <algorithm>
#include <list>

namespace statelens {

Estimate estimateOfDifference(const ScoreTable& differences, const Metric& metric) {
    return estimateOf(differences, metric.isLoss() ? anyNumber : rangeOfShareDifferences);
}

std::string describeDifference(const Estimate& difference, const std::string& metric) {
    return concat(formatSigned({metric}, difference.value), " (",
                  difference.interval ? concat(formatSigned({metric}, difference.interval->low), " to ",
                                               formatSigned({metric}, difference.interval->high))
                                      : "no interval",
                  ")");
}

std::string adviceOn(const Estimate& difference) {
    const bool isUndecided = !difference.interval || difference.interval->contains(0);
    return std::string(trim(concat(caveatOf(difference), " ", isUndecided ? whatWouldDecide(difference, 0) : "")));
}

CommonRows commonRowsOf(const std::vector<const Metric*>& metrics) {
    // A plausible story is in one row for each implausible one that it is held against.
    using Rows = std::list<const MetricRow*>;
    std::map<ContextName, std::vector<Rows>> byContext;
    for (std::size_t side = 0; side < metrics.size(); ++side) {
        for (const MetricRow& row : metrics[side]->rows) {
            byContext.try_emplace({row.transcript, row.step}, metrics.size()).first->second[side].push_back(&row);
        }
    }
    CommonRows common{std::vector<std::vector<MetricRow>>(metrics.size())};
    for (const MetricRow& row : metrics.front()->rows) {
        std::vector<Rows>& sides = byContext.at({row.transcript, row.step});
        if (std::ranges::any_of(sides, &Rows::empty)) {
            continue;
        }
        for (std::size_t side = 0; side < sides.size(); ++side) {
            common.rows[side].push_back(*sides[side].front());
            sides[side].pop_front();
        }
    }
    for (const auto& [context, sides] : byContext) {
        if (!std::ranges::all_of(sides, &Rows::empty)) {
            common.unpaired.insert(context);
        }
    }
    return common;
}

Warning unpairedContexts(std::size_t count) {
    return {"unpaired_contexts", count,
            concat(count, " contexts have a figure of only one run, and are left out for both."),
            "Measure both on the same transcripts, with an answer for each context."};
}

} // namespace statelens
