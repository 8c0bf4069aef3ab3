#include "studies/study_results.h"

#include "studies/study_plan.h"

#include <set>

namespace statelens {
namespace {

Figure figureOf(const FigurePlan& plan, const std::map<std::string, Evaluation>& evaluations) {
    Figure figure{.title = plan.title,
                  .xLabel = plan.xLabel,
                  .yLabel = plan.yLabel,
                  .shadeGap = plan.shadeGap,
                  .floorLabel = plan.floorLabel};
    std::set<double> xs;
    for (const SeriesPlan& series : plan.series) {
        figure.series.push_back({series.label, series.dashed});
        for (const PointPlan& point : series.points) {
            xs.insert(point.x);
            const auto found = evaluations.find(point.stage);
            if (const Metric* metric = found == evaluations.end() ? nullptr : found->second.find(plan.metric)) {
                figure.series.back().points.push_back(
                    {point.x, metric->value, metric->low, metric->high, metric->n, point.stage});
                figure.floor = metric->baseline;
            }
        }
    }
    figure.xs.assign(xs.begin(), xs.end());
    return figure;
}

} // namespace

bool isStudy(const std::filesystem::path& folder) {
    return StudyFolder(folder).exists();
}

StudyResults readStudyResults(const std::filesystem::path& folder) {
    const StudyFolder study(folder);
    const StudyPlan plan = study.read();
    StudyResults results{plan.title, plan.note, study.data("test")};
    std::map<std::string, Evaluation> evaluations;
    for (const StagePlan& stage : plan.stages) {
        StageState state{stage.name, study.run(stage.name)};
        if (state.run.exists()) {
            state.status = state.run.read().status;
        }
        if (std::filesystem::exists(study.evaluation(stage.name))) {
            evaluations[stage.name] = readEvaluation(study.evaluation(stage.name));
        }
        state.done = state.status == RunStatus::Finished && (stage.metrics.empty() || evaluations.contains(stage.name));
        results.stages.push_back(std::move(state));
    }
    for (const FigurePlan& figure : plan.figures) {
        results.figures.push_back(figureOf(figure, evaluations));
    }
    return results;
}

} // namespace statelens
