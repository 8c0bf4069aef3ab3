#include "evaluation/metric_kinds.h"

#include <algorithm>

namespace statelens {

const std::vector<MetricKind>& metricKinds() {
    static const std::vector<MetricKind> all{
        {metric_name::perplexity, "Perplexity", "", Service::Scores,
         "How surprised the model is by the true next sentence, for each token. Lower is better.", true},
        {metric_name::bitsPerByte, "Bits per byte", "", Service::Scores,
         "The same surprise for each byte of text, which compares across tokenizers. Lower is better.", true},
        {metric_name::entityAccuracy, "Entity accuracy", "Copy the opening", Service::States,
         "The share of entities whose whole state is right."},
        {metric_name::worldAccuracy, "World accuracy", "Copy the opening", Service::States,
         "The share of contexts in which every entity is right."},
        {metric_name::nontrivialAccuracy, "Non-trivial accuracy", "Commonest state", Service::States,
         "Entity accuracy where the entity is neither empty nor as it was in the opening."},
        {metric_name::factF1, "Fact F1", "Commonest facts", Service::States,
         "How well the facts that the model writes overlap with the gold facts."},
        {metric_name::contrastiveAccuracy, "Contrastive accuracy", "Chance", Service::Scores,
         "How often a sentence that can follow scores above those that cannot."},
        {metric_name::coherence, "Coherent samples", "Best constant sentence", Service::Samples,
         "The share of sampled next sentences that the judge finds possible."},
        {metric_name::recall, "Recall of valid actions", "", Service::Samples,
         "The share of the possible next actions that the samples cover."},
        {metric_name::validNextSentence, "Valid next sentence", "Any sentence of the pool", Service::Scores,
         "How often the likeliest sentence of a fixed pool is possible."}};
    return all;
}

MetricKind kindOfMetric(const std::string& name) {
    const auto found = std::ranges::find(metricKinds(), name, &MetricKind::name);
    return found != metricKinds().end() ? *found : MetricKind{.name = name, .title = name};
}

} // namespace statelens
