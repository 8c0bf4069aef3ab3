#pragma once

#include "models/device.h"

#include <filesystem>
#include <map>

namespace statelens {

inline constexpr std::string_view cudaLibrariesRemedy =
    "Install PyTorch with CUDA, which STATELENS_CUDA=1 packaging/quickstart build does";

struct Gpus {
    std::vector<DeviceInfo> usable;
    /// By device name, why a card that the driver lists cannot be used, with the remedy.
    std::map<std::string, std::string> refused;
    std::string whyNone; ///< why no CUDA card is usable, or empty
    bool hasDriver = false;
};

/// Loads LibTorch's CUDA libraries where there is a driver, and lists the cards, without making a context on any.
/// LibTorch remembers at its first use whether CUDA is there, so this must come before any other call.
Gpus loadGpus();

/// LibTorch's libtorch_cuda.so, which need not exist.
std::filesystem::path cudaLibrary();

} // namespace statelens
