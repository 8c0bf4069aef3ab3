#include "studies/comparisons.h"

#include <algorithm>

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
    for (const ResultRow* row : sides.front()) {
        ResultRows ofSeed;
        for (const ResultRows& side : sides) {
            const auto found =
                std::ranges::find(side, row->cell.seed, [](const ResultRow* one) { return one->cell.seed; });
            if (found != side.end()) {
                ofSeed.push_back(*found);
            }
        }
        for (std::size_t side = 0; side < sides.size() && ofSeed.size() == sides.size(); ++side) {
            paired[side].push_back(ofSeed[side]);
        }
    }
    return paired.front().empty() ? std::vector<ScoreTable>() : tablesOf(paired);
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
