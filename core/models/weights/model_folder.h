#pragma once

#include "models/network/network.h"

namespace statelens {

std::unique_ptr<Network> readModelFolder(const std::filesystem::path& folder, const Compute& compute);
void writeModelFolder(const std::filesystem::path& folder, const Network& network);

} // namespace statelens
