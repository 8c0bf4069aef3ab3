#include "studies/study_plan.h"

namespace statelens {
namespace {

constexpr int studyVersion = 1;

Json toJson(const FigurePlan& figure) {
    Json json{{"title", figure.title},   {"x_label", figure.xLabel},         {"y_label", figure.yLabel},
              {"metric", figure.metric}, {"floor_label", figure.floorLabel}, {"shade_gap", figure.shadeGap},
              {"series", Json::array()}};
    for (const SeriesPlan& series : figure.series) {
        Json points = Json::array();
        for (const PointPlan& point : series.points) {
            points.push_back({{"x", point.x}, {"stage", point.stage}});
        }
        json["series"].push_back({{"label", series.label}, {"dashed", series.dashed}, {"points", points}});
    }
    return json;
}

FigurePlan figureFrom(const Json& json) {
    FigurePlan figure{json.at("title"),  json.at("x_label"),     json.at("y_label"),
                      json.at("metric"), json.at("floor_label"), json.at("shade_gap")};
    for (const Json& series : json.at("series")) {
        figure.series.push_back({series.at("label"), series.at("dashed")});
        for (const Json& point : series.at("points")) {
            figure.series.back().points.push_back({point.at("x"), point.at("stage")});
        }
    }
    return figure;
}

} // namespace

bool StudyFolder::exists() const {
    std::error_code ignored;
    return std::filesystem::exists(planFile(), ignored);
}

StudyPlan StudyFolder::read() const {
    StudyPlan plan;
    try {
        readVersionedFile(planFile(), studyVersion, [&](const Json& json) {
            plan = {json.at("title"), json.at("note")};
            for (const Json& stage : json.at("stages")) {
                plan.stages.push_back({stage.at("name"), stage.at("parent"), settingsFromJson(stage.at("settings")),
                                       stage.at("metrics")});
            }
            for (const Json& figure : json.at("figures")) {
                plan.figures.push_back(figureFrom(figure));
            }
        });
    } catch (const UsageError& failure) {
        throw FileError(planFile(), concat("is damaged: ", failure.what()));
    }
    return plan;
}

void StudyFolder::write(const StudyPlan& plan) const {
    Json json{{"version", studyVersion},
              {"title", plan.title},
              {"note", plan.note},
              {"stages", Json::array()},
              {"figures", Json::array()}};
    for (const StagePlan& stage : plan.stages) {
        json["stages"].push_back({{"name", stage.name},
                                  {"parent", stage.parent},
                                  {"settings", toJson(stage.settings)},
                                  {"metrics", stage.metrics}});
    }
    for (const FigurePlan& figure : plan.figures) {
        json["figures"].push_back(toJson(figure));
    }
    writeJsonFile(planFile(), json);
}

} // namespace statelens
