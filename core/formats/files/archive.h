#pragma once

#include "support/task.h"

#include <optional>
#include <vector>

namespace statelens {

inline constexpr std::size_t maxFilesInFolder = 200'000;

struct ArchiveMember {
    std::string name; ///< as the archive gives it, which can be any text
    std::string bytes;
    bool isLink = false; ///< or a device; it has no bytes
};

struct Archive {
    /// A file that is only compressed has one member, whose name means nothing.
    bool isOnlyCompressed = false;
    std::vector<ArchiveMember> members; ///< without folders
};

/// How much one reading may still unpack.
class UnpackingBudget {
public:
    /// A file on disk earns room in proportion to its size. One inside an archive earns none.
    void earn(std::uint64_t packedBytes) { packed_ += packedBytes; }
    /// Throws a FileError beyond the limit.
    void spend(const std::filesystem::path& file, std::uint64_t bytes);

private:
    std::uint64_t packed_ = 0;
    std::uint64_t spent_ = 0;
};

/// Unpacks zip, tar, 7z, gzip, bzip2, xz and zstd into memory, so that no name in an archive can make it write
/// anywhere. Nothing for other bytes.
std::optional<Archive> unpackArchive(const std::filesystem::path& file, std::string_view bytes, UnpackingBudget& budget,
                                     const Task& task);

} // namespace statelens
