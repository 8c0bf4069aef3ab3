#pragma once

#include "runners/work.h"

/// Which of a run's files pass between two machines, and how they change on the way.
namespace statelens {

/// By path below a folder.
using FileSizes = std::map<std::string, std::uint64_t>;

/// Without hidden files, such as half-written ones. A folder that does not exist has none.
FileSizes filesBelow(const std::filesystem::path& folder);
/// Whether the path is relative and never goes up. Every path that comes from the other machine must pass.
bool staysBelow(const std::string& path);

/// Records, logs, imputed states and metrics: what comes back by itself. The path is below a work item's folder.
bool isResultFile(const std::string& path);
FileSizes resultFilesIn(const std::filesystem::path& folder);

/// The step that the run could go on from: 0 without a checkpoint that can be read.
std::int64_t checkpointStep(const RunFolder& run);

/// A run.json as it reads on a machine that has the run's inputs in these places.
std::string withInputs(const std::string& record, const RunInputs& inputs);

} // namespace statelens
