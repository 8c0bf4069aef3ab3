#pragma once

#include "hub/model_hub.h"
#include "models/model_description.h"
#include "models/model_files.h"

namespace statelens {

/// The folder of an adapter's base model, which is downloaded if need be. For any other model it is `folder` itself.
/// With all files, a base in a folder must still have the weights that the adapter was trained on.
std::filesystem::path baseFolderOf(const std::filesystem::path& folder, ModelFiles files, const Task& task);
/// The same without asking the hub. It throws an Error if the base is not on this machine.
std::filesystem::path localBaseFolderOf(const std::filesystem::path& folder, ModelFiles files);
/// How much of an adapter's base is still to be downloaded; 0 for any other model.
std::uint64_t baseBytesToDownload(const std::filesystem::path& folder, const Task& task);

/// An adapter may have a tokenizer of its own, with added tokens. Otherwise this is its base's folder.
std::filesystem::path tokenizerFolderOf(const std::filesystem::path& folder, const Task& task);
ModelDescription describeModelOrBase(const std::filesystem::path& folder, const Task& task = {});

/// An adapter's base as it is now, with its commit or its fingerprint, which an adapter made elsewhere may lack.
AdapterBase pinnedBaseOf(const std::filesystem::path& folder, const Task& task);
/// How a new adapter names the model that was asked for as `nameOrFolder`, and found in `folder`.
AdapterBase baseForNewAdapter(const std::string& nameOrFolder, const std::filesystem::path& folder);

} // namespace statelens
