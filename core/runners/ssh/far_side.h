#pragma once

#include "support/task.h"

#include <filesystem>

namespace statelens {

/// The line with which the far side says that it has started.
inline constexpr std::string_view farSideGreeting = "statelens: serving";

/// What `statelens-cli serve` does on an SSH host: answers a Connection's requests on standard input and output until
/// that closes. The work that it submits goes on without it.
void serveConnection(const std::filesystem::path& root, const Task& task);

} // namespace statelens
