#pragma once

#include "training/run_folder.h"

namespace statelens {

/// One run of a study, and what is measured on its test data afterwards.
struct StagePlan {
    std::string name;
    std::string parent; ///< an earlier stage to start from, in place of the settings' model; or empty
    TrainingSettings settings;
    std::vector<std::string> metrics;
};

struct PointPlan {
    double x = 0;
    std::string stage;
};

struct SeriesPlan {
    std::string label;
    bool dashed = false;
    std::vector<PointPlan> points; ///< by rising x
};

struct FigurePlan {
    std::string title;
    std::string xLabel;
    std::string yLabel;
    std::string metric;
    std::string floorLabel; ///< names the metric's baseline
    bool shadeGap = false;  ///< between the first two series
    std::vector<SeriesPlan> series;
};

struct StudyPlan {
    std::string title;
    std::string note;
    std::vector<StagePlan> stages; ///< in the order that they run
    std::vector<FigurePlan> figures;
};

/// The files of a study. Its plan is written last, after its data.
class StudyFolder {
public:
    explicit StudyFolder(std::filesystem::path path) : path_(std::move(path)) {}

    /// `split` is "train", "dev" or "test".
    std::filesystem::path data(const std::string& split) const { return path_ / "data" / (split + ".jsonl"); }
    RunFolder run(const std::string& stage) const { return RunFolder(path_ / "stages" / stage); }
    std::filesystem::path evaluation(const std::string& stage) const { return run(stage).path() / "evaluation.json"; }

    bool exists() const;
    StudyPlan read() const;
    void write(const StudyPlan& plan) const;

private:
    std::filesystem::path planFile() const { return path_ / "study.json"; }

    std::filesystem::path path_;
};

} // namespace statelens
