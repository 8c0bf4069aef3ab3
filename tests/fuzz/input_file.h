#pragma once

#include "support/files.h"
#include "support/process.h"

#include <fcntl.h>

namespace statelens {

/// Puts the bytes into a scratch file, and gives its path.
inline std::filesystem::path inputFile(std::string_view bytes, const char* name = "input") {
    static const TemporaryFolder folder;
    FileDescriptor(folder.path() / name, O_WRONLY | O_CREAT | O_TRUNC).write(bytes);
    return folder.path() / name;
}

} // namespace statelens
