#include "formats/files/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <memory>

namespace statelens {
namespace {

/// libarchive gives names in the thread's encoding, and none at all where that is ASCII and the name is not.
class Utf8Names {
public:
    Utf8Names() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), former_(uselocale(utf8_)) {}
    ~Utf8Names() {
        uselocale(former_);
        if (utf8_ != nullptr) {
            freelocale(utf8_);
        }
    }
    Utf8Names(const Utf8Names&) = delete;
    Utf8Names& operator=(const Utf8Names&) = delete;

private:
    locale_t utf8_;
    locale_t former_;
};

/// One pass over an archive in memory.
class ArchivePass {
public:
    ArchivePass(const std::filesystem::path& file, std::string_view bytes) : file_(file) {
        // They are named one by one, since libarchive would start other programs for some of its other filters.
        for (const auto support :
             {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
              archive_read_support_filter_zstd, archive_read_support_format_zip, archive_read_support_format_tar,
              archive_read_support_format_7zip, archive_read_support_format_raw, archive_read_support_format_empty}) {
            support(reader_.get());
        }
        check(archive_read_open_memory(reader_.get(), bytes.data(), bytes.size()));
    }

    /// Null at the end.
    archive_entry* nextEntry() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(reader_.get(), &entry);
        // A warning here is about a name or an owner, and not about the content.
        check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
        return status == ARCHIVE_EOF ? nullptr : entry;
    }

    /// The next part of the entry, and nothing at its end.
    std::string_view nextBlock() {
        block_.resize(1 << 18);
        const la_ssize_t size = archive_read_data(reader_.get(), block_.data(), block_.size());
        check(size);
        return {block_.data(), static_cast<std::size_t>(size)};
    }

    bool isCompressed() const { return archive_filter_count(reader_.get()) > 1; }
    bool hasMembers() const { return archive_format(reader_.get()) != ARCHIVE_FORMAT_RAW; }

private:
    void check(la_ssize_t status) const {
        if (status < ARCHIVE_OK) {
            const char* cause = archive_error_string(reader_.get());
            throw FileError(file_, concat("it cannot be unpacked: ", trim(cause != nullptr ? cause : "it is damaged")));
        }
    }

    const std::filesystem::path& file_;
    std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(), archive_read_free};
    std::string block_;
};

/// Unpacks without keeping anything, so that a file beyond the limit is refused before it has taken any memory.
/// Gives each entry's size, or nothing if the bytes are not packed.
std::optional<std::vector<std::uint64_t>> measureEntries(const std::filesystem::path& file, std::string_view bytes,
                                                         UnpackingBudget& budget, const Task& task) {
    ArchivePass pass(file, bytes);
    std::vector<std::uint64_t> sizes;
    while (archive_entry* entry = pass.nextEntry()) {
        if (!pass.hasMembers() && !pass.isCompressed()) {
            return std::nullopt;
        }
        if (sizes.size() == maxFilesInFolder) {
            throw FileError(file, concat("has more than the limit of ", maxFilesInFolder, " files"));
        }
        // The stated size refuses at once, but it can be missing or false.
        std::uint64_t paid = std::max<la_int64_t>(archive_entry_size(entry), 0);
        budget.spend(file, paid);
        std::uint64_t& size = sizes.emplace_back(0);
        for (std::string_view block = pass.nextBlock(); !block.empty(); block = pass.nextBlock()) {
            throwIfStopped(task.stop);
            size += block.size();
            if (size > paid) {
                budget.spend(file, size - paid);
                paid = size;
            }
        }
    }
    return sizes;
}

} // namespace

void UnpackingBudget::spend(const std::filesystem::path& file, std::uint64_t bytes) {
    constexpr std::uint64_t always = 100'000'000;
    constexpr std::uint64_t most = 1'000'000'000;
    constexpr std::uint64_t mostGrowth = 300;
    const std::uint64_t limit = std::clamp(mostGrowth * packed_, always, most);
    if (bytes > limit - spent_) {
        throw FileError(file,
                        concat("it unpacks to more than the limit of ", formatBytes(limit), " for ",
                               formatBytes(packed_), " of packed files; unpack it yourself, and open the result"));
    }
    spent_ += bytes;
}

std::optional<Archive> unpackArchive(const std::filesystem::path& file, std::string_view bytes, UnpackingBudget& budget,
                                     const Task& task) {
    const Utf8Names names;
    const auto sizes = bytes.empty() ? std::nullopt : measureEntries(file, bytes, budget, task);
    if (!sizes) {
        return std::nullopt;
    }
    Archive unpacked;
    ArchivePass pass(file, bytes);
    for (const std::uint64_t size : *sizes) {
        archive_entry* entry = pass.nextEntry();
        if (entry == nullptr || archive_entry_filetype(entry) == AE_IFDIR) {
            continue;
        }
        const char* name = archive_entry_pathname(entry);
        ArchiveMember member{.name = name != nullptr ? name : "",
                             .isLink =
                                 archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr};
        member.bytes.reserve(size);
        for (std::string_view block = pass.nextBlock(); !block.empty(); block = pass.nextBlock()) {
            throwIfStopped(task.stop);
            member.bytes.append(block);
        }
        unpacked.isOnlyCompressed = !pass.hasMembers();
        unpacked.members.push_back(std::move(member));
    }
    return unpacked;
}

} // namespace statelens
