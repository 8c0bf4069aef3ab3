#pragma once

#include "support/task.h"

#include <filesystem>
#include <optional>
#include <string>

namespace statelens {

/// Each includes those before it.
enum class ModelFiles { Configuration, Tokenizer, All };

/// Where Hugging Face's libraries keep models, by the same variables.
std::filesystem::path hubCacheFolder();

/// The folder that holds a model. An existing folder is returned as it is. Anything else is a Hugging Face name, with
/// or without @REVISION, whose files are found in, or downloaded into, the standard cache.
std::filesystem::path locateModel(const std::string& nameOrFolder, ModelFiles files, const Task& task);
/// The same without asking the hub; nothing unless those files are here.
std::optional<std::filesystem::path> findLocalModel(const std::string& nameOrFolder, ModelFiles files);
/// The size of the weights that locateModel() would have to download.
std::uint64_t bytesToDownload(const std::string& nameOrFolder, const Task& task);
/// Without its weights; a ModelLocator.
std::filesystem::path locateTokenizer(const std::string& nameOrFolder, const Task& task);
/// With its weights; a ModelLocator.
std::filesystem::path locateWholeModel(const std::string& nameOrFolder, const Task& task);

} // namespace statelens
