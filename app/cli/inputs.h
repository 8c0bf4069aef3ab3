#pragma once

#include "command.h"

#include "answers/predictor.h"
#include "formats/formats.h"
#include "hub/model_hub.h"
#include "models/device.h"
#include "support/json.h"
#include "training/language_model.h"
#include "training/run_folder.h"

namespace statelens::cli {

inline constexpr std::int64_t largestSeed = 4'294'967'295;

/// "-" is standard input.
std::filesystem::path inputPath(const std::string& argument);
/// Reports the reader's warnings as notices.
Corpus loadCorpus(const std::string& argument, const ReadOptions& options, const Task& task);
/// The split that a run is asked about. The reader's warnings stay with it, for the caller to report with its figures.
Corpus loadDataFor(const RunRecord& record, const std::string& argument, const std::string& split,
                   const ReadOptions& options, const Task& task);
Option pathOption(std::string& path);
void addReadOptions(Command& command, ReadOptions& options);

/// The run in this folder, with its weights fetched if they are on a host.
RunFolder runWithWeights(const std::string& folder, const Task& task);

/// A field of a JSON line, or an Error that names it.
const Json& fieldOf(const Json& line, const std::string& name);
std::string textField(const Json& line, const std::string& name);

/// Where a model that is only asked, not trained, computes.
struct ComputeChoice {
    std::string device = "auto";
    std::string precision = "fp32";
    std::int64_t threads = 0;

    void addOptionsTo(Command& command);
    Compute resolve(const std::filesystem::path& modelFolder, const Task& task) const;
};

/// A MODEL is a Hugging Face name, a model folder or a run folder.
std::filesystem::path folderOfModel(const std::string& model, ModelFiles files, const Task& task);
LanguageModel loadNamedModel(const std::string& model, const ComputeChoice& compute, const Task& task);

/// How a run is asked, whatever kind it is.
struct AskingChoice {
    ComputeChoice compute;
    std::string matching;

    void addOptionsTo(Command& command);
    std::unique_ptr<Predictor> open(const RunFolder& run, const Task& task) const;
};

Option threadsOption(std::int64_t& threads);
/// 0 keeps the default.
void useThreads(std::int64_t threads);

} // namespace statelens::cli
