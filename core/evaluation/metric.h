#pragma once

#include "corpus/transcript.h"
#include "evaluation/intervals.h"
#include "support/warning.h"

#include "evaluation/metric_kinds.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace statelens {

/// A metric does not apply to a run or its data, for the reason given.
class NotMeasurable : public Error {
public:
    using Error::Error;
};

/// One example's part in a metric, which is the sum of the amounts over the sum of the counts.
struct MetricRow {
    std::string transcript;
    std::size_t step = 0;
    double amount = 0;
    double count = 1;
};

/// What a figure depends on besides the run and the data.
struct MetricVersion {
    int judge = 1;
    int definition = 1;

    auto operator<=>(const MetricVersion&) const = default;
};

struct Metric {
    std::string name;
    double value = 0;
    std::optional<Bounds> interval; ///< of 95%, over transcripts; absent where they are too few
    std::size_t n = 0;              ///< the sum of the rows' counts
    std::optional<double> baseline;
    std::optional<double> unreadable; ///< of samples or of written states, the share that could not be read
    std::string note;
    std::vector<MetricRow> rows;
    std::vector<Metric> parts;       ///< the same measure on a part of the cases, or by a stricter rule
    std::optional<double> ambiguous; ///< of samples, the share that has several readings
    std::size_t transcripts = 0;     ///< that the rows are from
    MetricVersion version;
    /// It was stored in format 1 without its rows, so its interval is still a percentile bootstrap, which is too
    /// narrow.
    bool hasOldInterval = false;
    std::string matching; ///< of a metric about states, "exact" or "loose"
    /// These two are given where a decoding other than the plain one is measured, and for its controls.
    std::string decoding;
    std::optional<double> seconds; ///< that its samples took

    bool isPerplexity() const { return name == metric_name::perplexity; }
    /// All others are shares, of which more is better.
    bool isLoss() const { return kindOfMetric(name).isLoss; }
    /// What its value can be.
    Bounds range() const { return isLoss() ? Bounds{isPerplexity() ? 1.0 : 0.0, anyNumber.high} : rangeOfShares; }
};

/// The parts of a decoded figure that are its controls: plain samples, and the same decoding by the opening state.
inline const std::string plainPart = "plain";
inline const std::string openingPart = "opening_state";

/// The counts must not all be zero. A perplexity's rows hold losses.
Metric summarise(std::string name, std::vector<MetricRow> rows);
double ratioOf(const std::vector<MetricRow>& rows);

/// The columns of a ScoreTable, by the transcripts' ids.
using TranscriptPlaces = std::map<std::string, std::size_t>;
void addTranscriptsOf(const Metric& metric, TranscriptPlaces& places);
/// A score for each transcript, whose mean is the metric's value. A metric is a ratio of sums, so a transcript's score
/// is what leaving it out does to that ratio: its jackknife pseudo-value.
std::vector<double> scoresOf(const Metric& metric, const TranscriptPlaces& places);

bool isAboutStates(const std::string& metric);
/// Whether a decoding has an effect on it.
inline bool isOfSamples(const std::string& metric) {
    return kindOfMetric(metric).needs == Service::Samples;
}

/// One of the metric's numbers as people read it: a share in percent, a loss as it is.
std::string formatValue(const Metric& metric, double value);

/// A difference, with its sign.
std::string formatSigned(const Metric& metric, double value);
/// "62.1% to 66.0%", or "none".
std::string formatInterval(const Metric& metric, const std::optional<Bounds>& interval);
/// Sets "low" and "high", which are null where there is no interval.
void putInterval(Json& json, const std::optional<Bounds>& interval);

/// What a run has said of one annotated context, as it was scored.
struct ScoredState {
    std::string transcript;
    std::size_t step = 0;
    State facts;
};

struct Evaluation {
    std::vector<Metric> metrics;
    std::size_t contexts = 0;
    std::size_t overlongContexts = 0;
    /// Absent where the training data is not known.
    std::optional<std::size_t> seenInTraining;
    Warnings warnings; ///< about the data; warningsOf() adds those that follow from the figures
    /// Why a served or imported run cannot give a metric that the data would allow, by the metric's name.
    std::map<std::string, std::string> notMeasured;
    /// For comparing two runs entity by entity. A study's measurements and those of format 1 have neither.
    std::string layer;
    std::vector<ScoredState> states;

    /// Null if it was not computed.
    const Metric* find(const std::string& name) const;
};

/// The metrics' notes, and a sentence for each reason that some were not measured.
std::vector<std::string> notesOf(const Evaluation& evaluation);

} // namespace statelens
