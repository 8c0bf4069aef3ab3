#pragma once

#include "support/task.h"

#include <filesystem>

namespace statelens {

/// The command line without LibTorch or Qt, which every build and package of StateLens carries as a folder.
class ThinPackage {
public:
    /// Throws an Error if this installation has none.
    ThinPackage();

    /// A hash of its programs, so that a host keeps each version apart.
    const std::string& id() const { return id_; }
    /// Writes it as a .tar.gz into the folder, and gives that file.
    std::filesystem::path pack(const std::filesystem::path& folder, const Task& task) const;

private:
    std::filesystem::path folder_;
    std::string id_;
};

} // namespace statelens
