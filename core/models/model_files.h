#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace statelens {

/// The model that an adapter was trained on.
struct AdapterBase {
    std::string name;     ///< on the hub, or a folder
    std::string revision; ///< on the hub; may be empty
    /// Of a folder's weights, so that a change is noticed. It is empty for the hub, and for an adapter made elsewhere.
    std::string fingerprint;
    /// From the adapter's folder, so that the two can move together. It is set when an adapter is read.
    std::filesystem::path relativePath;

    std::string version() const { return revision + fingerprint; }
};

/// config.json, or an adapter's adapter_config.json. It is written last and removed first, so it marks a folder as
/// whole.
std::filesystem::path configurationIn(const std::filesystem::path& folder);
/// Nothing for a folder that holds no adapter.
std::optional<AdapterBase> adapterBaseOf(const std::filesystem::path& folder);
/// A hash of the folder's weights, without a state decoder's.
std::string fingerprintOfWeights(const std::filesystem::path& folder);

inline constexpr const char* stateDecoderFile = "state_decoder.safetensors";
inline const std::string adapterConfigFile = "adapter_config.json";
inline const std::string adapterWeightsFile = "adapter_model.safetensors";
/// It stands beside an adapter whose base is a folder, and holds what PEFT's configuration has no field for.
inline const std::string adapterBaseFile = "base_folder.json";

} // namespace statelens
