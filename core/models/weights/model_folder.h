#pragma once

#include "models/network/network.h"

namespace statelens {

inline constexpr int adapterBaseVersion = 2;

/// Runs `read`, and names the file in any failure that names none.
void blaming(const std::filesystem::path& file, const std::function<void()>& read);

std::unique_ptr<Network> readModelFolder(const std::filesystem::path& folder, const Compute& compute,
                                         const LoadOptions& options);
bool isWholeModelFolder(const std::filesystem::path& folder);
void writeModelFolder(const std::filesystem::path& folder, const Network& network);

} // namespace statelens
