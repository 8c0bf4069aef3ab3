#pragma once

#include "answers/predictor.h"

namespace statelens {

/// The metrics' names, as commands take them and files store them.
namespace metric_name {
inline constexpr const char* perplexity = "perplexity";
inline constexpr const char* bitsPerByte = "bits_per_byte";
inline constexpr const char* entityAccuracy = "entity_accuracy";
inline constexpr const char* worldAccuracy = "world_accuracy";
inline constexpr const char* nontrivialAccuracy = "nontrivial_accuracy";
inline constexpr const char* factF1 = "fact_f1";
inline constexpr const char* contrastiveAccuracy = "contrastive_accuracy";
inline constexpr const char* coherence = "coherence";
inline constexpr const char* recall = "recall";
inline constexpr const char* validNextSentence = "valid_next_sentence";
} // namespace metric_name

/// What is known of a metric before it is measured.
struct MetricKind {
    std::string name;
    std::string title;         ///< for people
    std::string baselineTitle; ///< empty if it has no trivial baseline
    Service needs = Service::Scores;
    std::string explanation;
    bool isLoss = false; ///< every other metric is a share, of which more is better
};

const std::vector<MetricKind>& metricKinds();
/// A name that is no metric's, such as that of a metric's part, gives a share with that name as its title.
MetricKind kindOfMetric(const std::string& name);

} // namespace statelens
