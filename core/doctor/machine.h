#pragma once

#include <string>
#include <vector>

namespace statelens {

/// "StateLens 0.1.0, LibTorch 2.11.0, 2 CPU threads"
std::string describeVersions();
/// What a bug report needs to know of the machine, a line each. It names no user, host or folder.
std::vector<std::string> describeSystem();

} // namespace statelens
