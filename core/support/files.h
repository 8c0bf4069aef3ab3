#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace statelens {

inline constexpr std::uint64_t maxTextFileBytes = 8'000'000'000;

/// Every function here throws a FileError that names the file and the system's reason.
std::string readFile(const std::filesystem::path& file);
/// Creates missing folders. Readers see the old content or the new, never a part.
void writeFileAtomically(const std::filesystem::path& file, std::string_view content);
/// Adds lines to a log. A last line that a killed writer left unfinished is ended first. `durably` waits for the disk.
void appendLines(const std::filesystem::path& file, std::string_view lines, bool durably = false);
void createFolders(const std::filesystem::path& folder);
/// Changes when the file does, or one below the folder. 0 if there is none.
std::uint64_t stampOf(const std::filesystem::path& path);
/// A file or a folder, which need not exist.
void removeAll(const std::filesystem::path& path);

class FileDescriptor {
public:
    /// Errors name `shownAs`, if it is given.
    FileDescriptor(const std::filesystem::path& file, int flags, const std::filesystem::path& shownAs = {});
    ~FileDescriptor();
    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;

    int get() const { return descriptor_; }
    void write(std::string_view bytes) const;
    /// Takes an exclusive lock until this object or its process ends. False if someone else holds it.
    bool tryLock() const;
    /// Asks without taking the lock, so that looking never gets in a writer's way.
    bool isLockedElsewhere() const;

private:
    std::filesystem::path file_;
    int descriptor_;
};

/// Creates the file if need be, though not through a link.
FileDescriptor openLock(const std::filesystem::path& file);
/// Whether anyone holds the lock on this file, which need not exist.
bool isLocked(const std::filesystem::path& file);

/// A file written in pieces beside its destination, which it replaces on commit(). Without that, nothing is left.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path file);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::string_view bytes) { descriptor_.write(bytes); }
    void commit();

    /// Removes what killed writers left under a folder that nobody else is writing to.
    static void removeLeftovers(const std::filesystem::path& folder);

private:
    std::filesystem::path file_;
    std::filesystem::path temporary_;
    FileDescriptor descriptor_;
};

class MappedFile {
public:
    explicit MappedFile(const std::filesystem::path& file);
    ~MappedFile();
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

private:
    void* address_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace statelens
