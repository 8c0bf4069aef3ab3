#pragma once

#include "support/json.h"

#include "studies/measurement.h"
#include <optional>

namespace statelens {

/// One curve of a study: a method, or a control of one.
struct SeriesSpec {
    std::string method;
    std::string label;
    std::string control;            ///< a training control, "equal-steps", or empty
    std::string of;                 ///< the method that a probe reads, or whose steps the equal-steps control matches
    Json settings = Json::object(); ///< these override what the study varies
    SeriesDecoding decoding;        ///< without its reranker, which the plan adds
    std::string after;              ///< the label of an earlier series, from whose weights it goes on
};

struct FigureSpec {
    std::string title;
    std::string metric;
    std::vector<std::string> series; ///< labels; empty for all that have the metric
    bool shadeGap = false;           ///< between the first two
    bool isOverOperations = false;   ///< on the entity, instead of over what the study varies
};

/// Which trained weights stay on the disk once nothing more needs them.
enum class Keep { All, FirstReplicate, None, LastPoint };

/// How a study was asked for, so that it can be copied, and its report can say how to repeat it. A study of format 1
/// has none of this.
struct StudyOrigin {
    Json spec;           ///< without its data, and with the options that were given beside it
    std::string command; ///< without the workspace and the place to run in
    std::string data;    ///< the names of its files
};

/// A study as its user writes it. docs/studies.md explains each key.
struct StudySpec {
    std::string name;
    std::string title;
    std::string note;
    std::filesystem::path train; ///< with its splits, or to be split
    std::filesystem::path dev;   ///< these two may be empty
    std::filesystem::path test;
    std::shared_ptr<const World> world; ///< that those belong to, if they do not say
    std::string model = "tiny";
    std::string recipe;
    std::int64_t replicates = 1;
    std::int64_t firstSeed = 1;
    std::int64_t testExamples = 0;
    std::vector<SeriesSpec> series;
    /// Each combination of the values, as settings. The first setting of the first is the figures' x.
    std::vector<Json> points{Json::object()};
    Json settings = Json::object();
    Json methodSettings = Json::object();
    std::vector<std::string> metrics;
    std::vector<FigureSpec> figures;
    Keep keep = Keep::All;
    bool diagnose = false;
    bool isPreset = false; ///< its settings are meant for any model, so some may have no effect
    StudyOrigin origin;
};

/// Throws a UsageError that names an unknown or mistyped key. Relative paths are taken from `folder`.
StudySpec parseStudySpec(const Json& json, const std::filesystem::path& folder);
StudySpec readStudySpec(const std::filesystem::path& file);

Keep keepNamed(const std::string& name);
const std::vector<std::string>& keepNames();

} // namespace statelens
