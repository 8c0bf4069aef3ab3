#pragma once

#include "runners/launch.h"
#include "runners/work.h"

namespace statelens {

/// The options of a job array with this many tasks. The script has them for people to read, and sbatch is given them
/// again, since SBATCH_* variables override a script's lines and not its own command line.
std::vector<std::string> sbatchOptions(const SlurmOptions& options, std::size_t tasks);

/// A job array with one task for each item. When it is warned or pre-empted, a task saves a checkpoint and puts itself
/// back in the queue.
std::string slurmScript(const Work& work, const std::vector<std::string>& keys, const Launch& launch);

/// The options in a script of format 1, which stored them nowhere else.
SlurmOptions optionsInScript(const std::string& script);

} // namespace statelens
