#include "support/files.h"

#include "support/error.h"
#include "support/random.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view temporaryPrefix = ".partial-";

[[noreturn]] void throwSystemError(const fs::path& file) {
    throw FileError(file, std::generic_category().message(errno));
}

struct stat statusOf(const FileDescriptor& descriptor, const fs::path& file) {
    struct stat status {};
    if (fstat(descriptor.get(), &status) != 0) {
        throwSystemError(file);
    }
    if (S_ISDIR(status.st_mode)) {
        throw FileError(file, "is a folder, not a file");
    }
    return status;
}

fs::path temporaryBeside(const fs::path& file) {
    createFolders(file.parent_path());
    return file.parent_path() / concat(temporaryPrefix, std::random_device()(), "-", file.filename().string());
}

} // namespace

std::string readFile(const fs::path& file) {
    const FileDescriptor descriptor(file, O_RDONLY);
    const auto requireWithinLimit = [&](std::uint64_t size) {
        if (size > maxTextFileBytes) {
            throw FileError(file, "is larger than the limit of " + formatBytes(maxTextFileBytes));
        }
    };
    const auto statedSize = static_cast<std::size_t>(statusOf(descriptor, file).st_size);
    requireWithinLimit(statedSize);

    // Read to the end, since a pipe states no size.
    std::string content;
    content.reserve(statedSize);
    std::string block(1 << 16, '\0');
    while (const auto count = read(descriptor.get(), block.data(), block.size())) {
        if (count > 0) {
            content.append(block, 0, count);
            requireWithinLimit(content.size());
        } else if (errno != EINTR) {
            throwSystemError(file);
        }
    }
    return content;
}

void writeFileAtomically(const fs::path& file, std::string_view content) {
    // Renaming would replace a device or a pipe, such as /dev/stdout, instead of writing to it.
    if (std::error_code ignored; fs::is_other(file, ignored)) {
        FileDescriptor(file, O_WRONLY).write(content);
        return;
    }
    AtomicFile output(file);
    output.write(content);
    output.commit();
}

void appendLines(const fs::path& file, std::string_view lines, bool durably) {
    const FileDescriptor log(file, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW);
    const auto size = statusOf(log, file).st_size;
    char last = '\n';
    if (size > 0 && pread(log.get(), &last, 1, size - 1) < 0) {
        throwSystemError(file);
    }
    log.write(concat(last == '\n' ? "" : "\n", lines));
    if (durably && fsync(log.get()) != 0) {
        throwSystemError(file);
    }
}

void createFolders(const fs::path& folder) {
    std::error_code failure;
    if (!folder.empty() && !fs::create_directories(folder, failure) && failure) {
        throw FileError(folder, "cannot create the folder: " + failure.message());
    }
}

void removeAll(const fs::path& path) {
    std::error_code failure;
    fs::remove_all(path, failure);
    if (failure) {
        throw FileError(path, "cannot be removed: " + failure.message());
    }
}

std::uint64_t stampOf(const fs::path& path) {
    const auto stampOfFile = [](const fs::path& file) -> std::uint64_t {
        struct stat status {};
        const bool isFile = stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode);
        return isFile ? Random(status.st_size).fork(status.st_mtim.tv_sec).fork(status.st_mtim.tv_nsec).next() : 0;
    };
    std::uint64_t stamp = stampOfFile(path);
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(path, failure); !failure && entry != fs::end(entry);
         entry.increment(failure)) {
        stamp += stampOfFile(entry->path());
    }
    return stamp;
}

FileDescriptor::FileDescriptor(const fs::path& file, int flags, const fs::path& shownAs)
    : file_(shownAs.empty() ? file : shownAs), descriptor_(open(file.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) {
        throwSystemError(file_);
    }
}

FileDescriptor::~FileDescriptor() {
    close(descriptor_);
}

void FileDescriptor::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if (errno != EINTR) {
            throwSystemError(file_);
        }
    }
}

bool FileDescriptor::tryLock() const {
    flock wholeFile{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(descriptor_, F_OFD_SETLK, &wholeFile) == 0) {
        return true;
    }
    if (errno != EAGAIN && errno != EACCES) {
        throwSystemError(file_);
    }
    return false;
}

bool FileDescriptor::isLockedElsewhere() const {
    flock wholeFile{.l_type = F_RDLCK, .l_whence = SEEK_SET};
    if (fcntl(descriptor_, F_OFD_GETLK, &wholeFile) != 0) {
        throwSystemError(file_);
    }
    return wholeFile.l_type != F_UNLCK;
}

FileDescriptor openLock(const fs::path& file) {
    return {file, O_WRONLY | O_CREAT | O_NOFOLLOW};
}

bool isLocked(const fs::path& file) {
    try {
        return FileDescriptor(file, O_RDONLY | O_NONBLOCK).isLockedElsewhere();
    } catch (const FileError&) {
        return false;
    }
}

AtomicFile::AtomicFile(fs::path file)
    : file_(std::move(file)), temporary_(temporaryBeside(file_)),
      descriptor_(temporary_, O_WRONLY | O_CREAT | O_EXCL, file_) {}

AtomicFile::~AtomicFile() {
    unlink(temporary_.c_str());
}

void AtomicFile::commit() {
    if (fsync(descriptor_.get()) != 0 || rename(temporary_.c_str(), file_.c_str()) != 0) {
        throwSystemError(file_);
    }
}

void AtomicFile::removeLeftovers(const fs::path& folder) {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().filename().string().starts_with(temporaryPrefix)) {
            unlink(entry.path().c_str());
        }
    }
}

MappedFile::MappedFile(const fs::path& file) {
    const FileDescriptor descriptor(file, O_RDONLY);
    size_ = statusOf(descriptor, file).st_size;
    if (size_ > 0) {
        address_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor.get(), 0);
        if (address_ == MAP_FAILED) {
            throwSystemError(file);
        }
    }
}

MappedFile::~MappedFile() {
    if (size_ > 0) {
        munmap(address_, size_);
    }
}

} // namespace statelens
