#include "studies/study_plan.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr int studyVersion = 2;

/// Keys become folder names and words of a shell script, so a plan from elsewhere is not trusted with them.
std::string hashFrom(const Json& json) {
    std::string hash = json;
    if (hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
        throw UsageError(concat('"', hash, "\" is not a hash"));
    }
    return hash;
}

StudyPlan planFrom(const Json& json) {
    const Json& data = json.at("data");
    StudyPlan plan{
        json.at("name"),
        json.at("title"),
        json.at("note"),
        {hashFrom(data.at("train")), hashFrom(data.at("dev")), hashFrom(data.at("test")), data.at("reported_split")},
        json.at("x"),
        json.at("diagnose")};
    for (const Json& stage : json.at("stages")) {
        StagePlan read{hashFrom(stage.at("key")),
                       stage.at("name"),
                       hashFrom(stage.at("parent")),
                       hashFrom(stage.at("steps_of")),
                       settingsFromJson(stage.at("settings")),
                       stage.at("metrics"),
                       stage.at("keeps_weights")};
        for (const std::string& needed : read.needs()) {
            plan.stage(needed);
        }
        plan.stages.push_back(std::move(read));
    }
    for (const Json& cell : json.at("cells")) {
        plan.cells.push_back({cell.at("series"), cell.at("method"), cell.at("control"), cell.at("variables"),
                              cell.at("seed"), plan.stage(cell.at("stage")).key, cell.at("metrics"),
                              SeriesDecoding::named(cell.value("decoding", ""))});
    }
    for (const Json& figure : json.at("figures")) {
        plan.figures.push_back({figure.at("title"), figure.at("metric"), figure.at("series"), figure.at("shade_gap"),
                                figure.value("over_operations", false)});
    }
    const Json versions = json.value("versions", Json::object());
    for (const auto& item : versions.items()) {
        plan.versions[item.key()] = {item.value().at("judge"), item.value().at("definition")};
    }
    plan.warnings = warningsIn(json);
    plan.isDataChecked = json.value("data_checked", false);
    if (json.contains("origin")) {
        const Json& origin = json.at("origin");
        plan.origin = {origin.at("spec"), origin.at("command"), origin.at("data")};
    }
    return plan;
}

} // namespace

std::vector<std::string> StagePlan::rerankers() const {
    std::vector<std::string> keys;
    for (const std::string& name : metrics) {
        if (const std::string reranker = Measurement::named(name).decoding.reranker; !reranker.empty()) {
            appendOnce(keys, reranker);
        }
    }
    return keys;
}

std::vector<std::string> StagePlan::needs() const {
    std::vector<std::string> keys = rerankers();
    keys.insert(keys.begin(), {parent, stepsOf});
    std::erase(keys, "");
    return keys;
}

const StagePlan& StudyPlan::stage(const std::string& key) const {
    const auto found = std::ranges::find(stages, key, &StagePlan::key);
    if (found == stages.end()) {
        throw UsageError(concat("the study has no stage \"", key, '"'));
    }
    return *found;
}

StudyPlan readStudyPlan(const std::filesystem::path& file) {
    StudyPlan plan;
    try {
        readVersionedFile(file, studyVersion, [&](const Json& json) { plan = planFrom(json); });
    } catch (const UsageError& failure) {
        throw FileError(file, concat("is damaged: ", failure.what()));
    }
    return plan;
}

void writeStudyPlan(const std::filesystem::path& file, const StudyPlan& plan) {
    const StudyFiles& data = plan.data;
    Json json{{"name", plan.name},
              {"title", plan.title},
              {"note", plan.note},
              {"data",
               {{"train", data.train}, {"dev", data.dev}, {"test", data.test}, {"reported_split", data.reportedSplit}}},
              {"x", plan.x},
              {"diagnose", plan.diagnose},
              {"versions", Json::object()},
              {"warnings", toJson(plan.warnings)},
              {"data_checked", plan.isDataChecked},
              {"origin", {{"spec", plan.origin.spec}, {"command", plan.origin.command}, {"data", plan.origin.data}}},
              {"stages", Json::array()},
              {"cells", Json::array()},
              {"figures", Json::array()}};
    for (const auto& [metric, version] : plan.versions) {
        json["versions"][metric] = {{"judge", version.judge}, {"definition", version.definition}};
    }
    for (const StagePlan& stage : plan.stages) {
        json["stages"].push_back({{"key", stage.key},
                                  {"name", stage.name},
                                  {"parent", stage.parent},
                                  {"steps_of", stage.stepsOf},
                                  {"settings", toJson(stage.settings)},
                                  {"metrics", stage.metrics},
                                  {"keeps_weights", stage.keepsWeights}});
    }
    for (const Cell& cell : plan.cells) {
        json["cells"].push_back({{"series", cell.series},
                                 {"method", cell.method},
                                 {"control", cell.control},
                                 {"variables", cell.variables},
                                 {"seed", cell.seed},
                                 {"stage", cell.stage},
                                 {"metrics", cell.metrics},
                                 {"decoding", cell.decoding.name()}});
    }
    for (const FigureSpec& figure : plan.figures) {
        json["figures"].push_back({{"title", figure.title},
                                   {"metric", figure.metric},
                                   {"series", figure.series},
                                   {"shade_gap", figure.shadeGap},
                                   {"over_operations", figure.isOverOperations}});
    }
    writeVersionedFile(file, studyVersion, json);
}

} // namespace statelens
