#include "studies/plan_checks.h"

#include "evaluation/evaluate.h"
#include "evaluation/metric_warnings.h"
#include "studies/diagnosis.h"
#include "training/training_data.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

std::string listOf(const std::set<std::string>& names) {
    return names.empty() ? "none" : join({names.begin(), names.end()}, ", ");
}

/// The metrics that some method of the study could be given on this data.
std::set<std::string> possibleMetrics(const StudyPlan& plan, const Corpus& test) {
    std::set<std::pair<std::string, std::string>> tried;
    std::set<std::string> possible;
    for (const Cell& cell : plan.cells) {
        const Method& method = methodNamed(cell.method);
        const std::string& layer = plan.stage(cell.stage).settings.layer;
        for (const std::string& metric : metricNames()) {
            const bool suits = isAboutStates(metric) ? method.stateTerm() != nullptr : method.teachesText();
            if (suits && tried.emplace(metric, layer).second && obstacleToMeasuring(metric, test, layer).empty()) {
                possible.insert(metric);
            }
        }
    }
    return possible;
}

void requirePossibleDecoding(Decoding decoding, const StagePlan& stage, const World& world) {
    const std::string obstacle = decoding == Decoding::Plain ? "" : obstacleToDecoding(decoding, stage.settings, world);
    if (!obstacle.empty()) {
        throw UsageError(concat("the stage \"", stage.name, "\" has no ", nameOf(decoding), " decoding: ", obstacle));
    }
}

void requireMeasurable(const StudyPlan& plan, const StudySpec& spec, const Corpus& test, const Task& task) {
    const auto refuse = [&](const std::string& metric, const std::string& reason) {
        throw UsageError(
            concat(metric, " cannot be measured: ", reason,
                   ". The metrics that these methods and this data can give: ", listOf(possibleMetrics(plan, test))));
    };
    std::set<std::pair<std::string, std::string>> checked;
    std::set<std::string> measured;
    for (const StagePlan& stage : plan.stages) {
        const std::string& layer = stage.settings.layer;
        for (const std::string& name : stage.metrics) {
            throwIfStopped(task.stop);
            const Measurement measurement = Measurement::named(name);
            const std::string& metric = measurement.metric;
            requirePossibleDecoding(measurement.decoding.decoding, stage, worldOf(test));
            measured.insert(metric);
            // A run that reads states can be asked only where the data has them.
            for (const std::string& needed :
                 {metric, readsState(sourceOf(stage.settings)) ? metric_name::factF1 : metric}) {
                if (checked.emplace(needed, layer).second) {
                    if (const std::string obstacle = obstacleToMeasuring(needed, test, layer); !obstacle.empty()) {
                        refuse(metric, concat("in the ", plan.data.reportedSplit, " data, ", obstacle));
                    }
                }
            }
        }
    }
    std::vector<std::string> named = spec.metrics;
    std::ranges::transform(spec.figures, std::back_inserter(named), &FigureSpec::metric);
    for (const std::string& metric : named) {
        if (!measured.contains(metric)) {
            refuse(metric, concat("no method of the study learns to write ",
                                  isAboutStates(metric) ? "states" : "the next sentence"));
        }
    }
}

/// A subset of partly annotated data has as many annotations as its seed happens to draw, so each is drawn.
void requireEnoughData(const StudyPlan& plan, const StudyData& data, const Task& task) {
    std::set<std::string> checked;
    for (const StagePlan& stage : plan.stages) {
        const TrainingSettings& settings = stage.settings;
        const std::int64_t seed = settings.trainExamples > 0 ? settings.seed : 0;
        const std::string use = concat(settings.method, " ", settings.layer, " ", settings.devExamples, " ",
                                       settings.trainExamples, " ", settings.annotations, " ", settings.shots, " ",
                                       settings.judgedSamples, " ", settings.selectBy, " ", seed);
        if (!checked.insert(use).second) {
            continue;
        }
        throwIfStopped(task.stop);
        try {
            trainingItemsOf(data.train, settings, "the training data");
            devItemsOf(data.dev, settings, "the dev data");
        } catch (const Error& failure) {
            throw UsageError(concat("the stage \"", stage.name, "\" cannot be ",
                                    methodNamed(settings.method).trains() ? "trained: " : "made: ", failure.what()));
        }
    }
    const bool canRecombine = worldOf(data.train).augmenter().canRecombine();
    for (const StagePlan& stage : plan.stages) {
        if (stage.settings.recombine > 0 && (!canRecombine || stage.settings.layer != goldLayer)) {
            throw UsageError("recombine needs Alchemy's simulator and the layer gold");
        }
    }
}

/// Of the series that are compared on the next sentence. A difference that the study names is what it is about.
Warning unequalSettings(const StudyPlan& plan, const StudySpec& spec) {
    std::set<std::string> descriptions;
    std::set<std::string> choices;
    for (const Cell& cell : plan.cells) {
        const SeriesSpec& series = *std::ranges::find(spec.series, cell.series, &SeriesSpec::label);
        const bool isNamed = series.settings.contains("learning-rate") || series.settings.contains("select-by");
        if (cell.variables != plan.cells.front().variables || isNamed || !methodNamed(cell.method).trains() ||
            std::ranges::all_of(cell.metrics, isAboutStates)) {
            continue;
        }
        const TrainingSettings& settings = plan.stage(cell.stage).settings;
        const bool hasChoice = methodNamed(cell.method).stateTerm() != nullptr;
        const std::string choice =
            concat("the rate ", settings.learningRate, " and selects by ", hasChoice ? settings.selectBy : "text");
        choices.insert(choice);
        descriptions.insert(concat(cell.series, " has ", choice));
    }
    return {"unequal_settings", choices.size() > 1 ? descriptions.size() : 0,
            concat("The compared rows are not trained alike: ", join({descriptions.begin(), descriptions.end()}, "; "),
                   "."),
            R"(Give "learning-rate" and "select-by" among the study's settings.)"};
}

} // namespace

void requireFeasible(const StudyPlan& plan, const StudySpec& spec, const StudyData& data, const Task& task) {
    requireEnoughData(plan, data, task);
    requireMeasurable(plan, spec, data.test, task);
}

Warnings designWarnings(const StudyPlan& plan, const StudySpec& spec) {
    Warnings warnings;
    addWarning(warnings, unequalSettings(plan, spec));
    std::set<std::string> unmeasured;
    for (const SeriesSpec& series : spec.series) {
        unmeasured.insert(series.label);
    }
    for (const Cell& cell : plan.cells) {
        if (!cell.metrics.empty()) {
            unmeasured.erase(cell.series);
        }
    }
    addWarning(warnings, {"unmeasured_series", unmeasured.size(),
                          concat("None of the study's metrics applies to ", listOf(unmeasured), "."),
                          "Add a metric that does, or leave the series out."});
    if (const std::vector<std::string> lacking = seriesThatDiagnosisLacks(plan); plan.diagnose) {
        addWarning(warnings, {"no_diagnosis", lacking.size(),
                              concat("There will be no diagnosis, since the study lacks ", join(lacking, "; "), "."),
                              "Add these, or take the preset diagnose."});
    }
    return warnings;
}

void wantCurrentVersions(StudyPlan& plan, const Corpus& test) {
    const World& world = worldOf(test);
    for (const StagePlan& stage : plan.stages) {
        for (const std::string& name : stage.metrics) {
            const std::string metric = Measurement::named(name).metric;
            plan.versions[metric] = currentVersion(metric, world);
        }
    }
}

} // namespace statelens
