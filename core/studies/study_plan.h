#pragma once

#include "evaluation/metric.h"
#include "studies/study_spec.h"
#include "training/settings.h"

namespace statelens {

/// One training run, and the metrics that are wanted of it. Each of those is measured and stored on its own.
struct StagePlan {
    std::string key;     ///< a hash of all that decides its weights
    std::string name;    ///< for people
    std::string parent;  ///< the key of the stage to start from, in place of the settings' model; or empty
    std::string stepsOf; ///< the key of the stage whose steps it matches; or empty
    TrainingSettings settings;
    std::vector<std::string> metrics; ///< the names of its measurements
    bool keepsWeights = true;

    /// The keys of the stages that rerank its samples.
    std::vector<std::string> rerankers() const;
    /// Those, its parent, and the stage whose steps it matches.
    std::vector<std::string> needs() const;
};

/// One replicate of one series at one point.
struct Cell {
    std::string series;
    std::string method;
    std::string control;
    Json variables; ///< the study's point
    std::int64_t seed = 0;
    std::string stage;
    std::vector<std::string> metrics;
    SeriesDecoding decoding;

    /// Such a cell says nothing of what training has gained, so it has no part in a diagnosis or an exchange rate.
    bool isDecoded() const { return decoding.decoding != Decoding::Plain; }
    /// The name under which its stage stores that metric.
    std::string measurementOf(const std::string& metric) const { return Measurement{metric, decoding}.name(); }
};

/// The names of a study's transcripts among a StageStore's data.
struct StudyFiles {
    std::string train;
    std::string dev;
    std::string test;
    std::string reportedSplit; ///< "test", or "dev" where there is none

    bool operator==(const StudyFiles&) const = default;
};

struct StudyPlan {
    std::string name;
    std::string title;
    std::string note;
    StudyFiles data;
    std::string x; ///< the setting along the figures' axis; empty if no number varies
    bool diagnose = false;
    std::vector<StagePlan> stages; ///< each after those that it needs
    std::vector<Cell> cells;
    std::vector<FigureSpec> figures;
    /// The judge and the definition that each metric is wanted with; the first of each for one that is not here.
    std::map<std::string, MetricVersion> versions;
    Warnings warnings;         ///< about its data and its design
    bool isDataChecked = true; ///< false for a plan of format 1, whose warnings were not stored
    StudyOrigin origin;

    const StagePlan& stage(const std::string& key) const;
};

StudyPlan readStudyPlan(const std::filesystem::path& file);
void writeStudyPlan(const std::filesystem::path& file, const StudyPlan& plan);

} // namespace statelens
