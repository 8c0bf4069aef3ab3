#include "studies/comparisons.h"

#include <algorithm>
#include <deque>

namespace statelens {
namespace {

/// Without the stored rows there is one score for each seed, and so no interval.
std::vector<ScoreTable> tablesOf(const std::vector<ResultRows>& sides) {
    TranscriptPlaces places;
    bool hasRows = true;
    for (const ResultRows& side : sides) {
        for (const ResultRow* row : side) {
            addTranscriptsOf(row->metric, places);
            hasRows = hasRows && !row->metric.rows.empty();
        }
    }
    std::vector<ScoreTable> tables;
    for (const ResultRows& side : sides) {
        ScoreTable& table = tables.emplace_back();
        for (const ResultRow* row : side) {
            table.push_back(hasRows ? scoresOf(row->metric, places) : std::vector{row->metric.value});
        }
    }
    return tables;
}

Estimate withKnownTranscripts(Estimate estimate, const ResultRows& rows) {
    if (std::ranges::any_of(rows, [](const ResultRow* row) { return row->metric.rows.empty(); })) {
        estimate.transcripts = 0;
    }
    return estimate;
}

/// For each seed that every side has, a row of each side.
std::vector<ResultRows> rowsBySeed(const std::vector<ResultRows>& sides) {
    std::vector<ResultRows> all;
    for (const ResultRow* row : sides.front()) {
        ResultRows ofSeed;
        for (const ResultRows& side : sides) {
            const auto found =
                std::ranges::find(side, row->cell.seed, [](const ResultRow* one) { return one->cell.seed; });
            if (found != side.end()) {
                ofSeed.push_back(*found);
            }
        }
        if (ofSeed.size() == sides.size()) {
            all.push_back(std::move(ofSeed));
        }
    }
    return all;
}

/// A figure that was stored without its rows cannot be narrowed, and then nothing counts as unpaired.
CommonRows commonContexts(const ResultRows& ofSeed) {
    std::vector<const Metric*> metrics;
    for (const ResultRow* row : ofSeed) {
        if (row->metric.rows.empty()) {
            return {};
        }
        metrics.push_back(&row->metric);
    }
    return commonRowsOf(metrics);
}

} // namespace

Estimate meanOf(const ResultRows& rows) {
    const Metric& first = rows.at(0)->metric;
    Estimate mean = estimateOf(tablesOf({rows}).front(), first.range());
    // The scores' own mean can differ from this in the last digit.
    mean.value = 0;
    for (const ResultRow* row : rows) {
        mean.value += row->metric.value / static_cast<double>(rows.size());
    }
    mean.interval = rows.size() == 1 ? first.interval : mean.interval;
    return withKnownTranscripts(mean, rows);
}

std::vector<ScoreTable> pairedScores(const std::vector<ResultRows>& sides) {
    std::vector<ResultRows> paired(sides.size());
    std::deque<ResultRow> narrowed; // these stand in for rows that have contexts which another side lacks
    for (const ResultRows& ofSeed : rowsBySeed(sides)) {
        CommonRows common = commonContexts(ofSeed);
        if (!common.unpaired.empty() && common.rows.front().empty()) {
            continue;
        }
        for (std::size_t side = 0; side < sides.size(); ++side) {
            const ResultRow* row = ofSeed[side];
            if (!common.unpaired.empty()) {
                row = &narrowed.emplace_back(
                    ResultRow{row->cell, summarise(row->metric.name, std::move(common.rows[side]))});
            }
            paired[side].push_back(row);
        }
    }
    return paired.front().empty() ? std::vector<ScoreTable>() : tablesOf(paired);
}

Warning unpairedContexts(const ResultRows& a, const ResultRows& b) {
    std::set<ContextName> unpaired;
    for (const ResultRows& ofSeed : rowsBySeed({a, b})) {
        unpaired.merge(commonContexts(ofSeed).unpaired);
    }
    return unpairedContexts(unpaired.size());
}

std::optional<Estimate> pairedDifference(const ResultRows& a, const ResultRows& b) {
    const std::vector<ScoreTable> tables = pairedScores({a, b});
    if (tables.empty()) {
        return std::nullopt;
    }
    const Estimate difference = estimateOfDifference(plusTimes(tables[0], -1, tables[1]), a.front()->metric);
    return withKnownTranscripts(withKnownTranscripts(difference, a), b);
}

} // namespace statelens
