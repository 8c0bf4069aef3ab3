#include "evaluation/metric_warnings.h"

#include "worlds/textworld/facts.h"

#include <algorithm>

namespace statelens {
namespace {

bool isBelowBaseline(const Metric& metric) {
    return metric.baseline && metric.value < *metric.baseline - 1e-9;
}

Warnings warningsAbout(std::span<const Metric> metrics, const World& world) {
    std::vector<std::string> below;
    std::vector<std::string> withoutInterval;
    std::vector<std::string> withOldInterval;
    std::vector<std::string> byOldJudge;
    std::vector<std::string> byOldDefinition;
    int oldJudge = 0;
    for (const Metric& metric : metrics) {
        const MetricVersion current = currentVersion(metric.name, world);
        if (isBelowBaseline(metric)) {
            below.push_back(metric.name);
        }
        if (metric.hasOldInterval) {
            withOldInterval.push_back(metric.name);
        } else if (metric.transcripts < leastTranscriptsForInterval) {
            withoutInterval.push_back(concat(metric.name, " has ", metric.transcripts));
        }
        if (metric.version.judge != current.judge) {
            byOldJudge.push_back(metric.name);
            oldJudge = metric.version.judge;
        }
        if (metric.version.definition != current.definition) {
            byOldDefinition.push_back(metric.name);
        }
    }
    const std::string measureAgain = "Evaluate the run or run the study again; that needs the run's weights.";
    Warnings warnings;
    addWarning(warnings, belowBaseline(below));
    addWarning(warnings, {"no_interval", withoutInterval.size(),
                          concat("There is no interval under ", leastTranscriptsForInterval, " transcripts, and ",
                                 join(withoutInterval, ", "), "."),
                          "Measure on more transcripts."});
    addWarning(warnings, {"old_interval", withOldInterval.size(),
                          concat("The interval of ", join(withOldInterval, ", "),
                                 " is of the old kind, a percentile bootstrap, which is too narrow."),
                          measureAgain});
    addWarning(warnings, {"old_judge", byOldJudge.size(),
                          concat("Version ", oldJudge, " of the judge gave ", join(byOldJudge, ", "),
                                 ", and the present one is version ", world.judgeVersion(), "."),
                          measureAgain});
    addWarning(warnings, {"old_definition", byOldDefinition.size(),
                          concat("An earlier definition gave ", join(byOldDefinition, ", "),
                                 ": it passed over invented entities, or counted no response in the baseline."),
                          measureAgain});
    return warnings;
}

} // namespace

bool usesJudge(const std::string& metric, const World& world) {
    // The judge also decides which sentences are a context's distractors.
    return world.hasSimulator() && !isAboutStates(metric) && !Metric{metric}.isLoss();
}

MetricVersion currentVersion(const std::string& metric, const World& world) {
    const bool isRedefined = (metric == metric_name::worldAccuracy && world.stateCandidates().empty()) ||
                             (metric == metric_name::coherence && world.name() == textworld::domainName);
    return {usesJudge(metric, world) ? world.judgeVersion() : 1, isRedefined ? 2 : 1};
}

Warning belowBaseline(const std::vector<std::string>& figures) {
    return {"below_baseline", figures.size(),
            concat("The trivial baseline, which learns nothing, scores higher than ", join(figures, "; "), "."),
            "Before drawing conclusions, try a stronger model, more examples or longer training."};
}

Warnings warningsOf(const Evaluation& evaluation, const World& world) {
    Warnings warnings = evaluation.warnings;
    addWarnings(warnings, warningsAbout(evaluation.metrics, world));
    return warnings;
}

} // namespace statelens
