#pragma once

#include "models/network/network.h"

namespace statelens {

std::unique_ptr<Network> readModelFolder(const std::filesystem::path& folder, const Compute& compute);
bool isWholeModelFolder(const std::filesystem::path& folder);
void writeModelFolder(const std::filesystem::path& folder, const Network& network);

} // namespace statelens
