#pragma once

#include "support/json.h"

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

struct Metric {
    std::string name;
    double value = 0;
    double low = 0; ///< a 95% interval, from resampling transcripts
    double high = 0;
    std::size_t n = 0; ///< the sum of the rows' counts
    std::optional<double> baseline;
    std::optional<double> unreadable; ///< of samples, the share that the judge could not read
    std::string note;
    std::vector<MetricRow> rows;
    std::vector<Metric> parts; ///< the same measure on a part of the cases, or by a stricter rule
};

/// The rows of a transcript must be adjacent, and their counts must not all be zero.
Metric summarise(std::string name, std::vector<MetricRow> rows);
double ratioOf(const std::vector<MetricRow>& rows);

bool isAboutStates(const std::string& metric);

/// One of the metric's numbers as people read it: a share in percent, a perplexity as it is.
std::string formatValue(const Metric& metric, double value);

struct Evaluation {
    std::vector<Metric> metrics;
    std::size_t contexts = 0;
    std::size_t overlongContexts = 0;

    /// Null if it was not computed.
    const Metric* find(const std::string& name) const;
};

Json toJson(const Evaluation& evaluation, bool withRows);
void writeEvaluation(const std::filesystem::path& file, const Evaluation& evaluation);
Evaluation readEvaluation(const std::filesystem::path& file);

} // namespace statelens
