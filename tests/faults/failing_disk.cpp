// Stands between a program and the C library, and makes the folder FAILING_FOLDER act as a failing disk would. With
// FAILING_ROOM it takes that many more bytes and is then full; without it, it is read-only. Mounting a real one would
// need privileges, and permissions do not stop root.

#include <dlfcn.h>
#include <linux/fcntl.h>
#include <sys/types.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

template <typename... Arguments>
auto callNext(const char* name, Arguments... arguments) {
    return reinterpret_cast<long (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

bool isOnDisk(const std::filesystem::path& path) {
    const char* folder = std::getenv("FAILING_FOLDER");
    return folder != nullptr && !path.empty() && std::filesystem::absolute(path).string().starts_with(folder);
}

bool refuses(const char* path) {
    const bool isRefused = std::getenv("FAILING_ROOM") == nullptr && isOnDisk(path);
    errno = isRefused ? EROFS : errno;
    return isRefused;
}

} // namespace

extern "C" {

int failingOpen(const char* path, int flags, mode_t mode) asm("open");
int failingOpen(const char* path, int flags, mode_t mode) {
    return (flags & O_ACCMODE) != O_RDONLY && refuses(path) ? -1
                                                            : static_cast<int>(callNext("open", path, flags, mode));
}

int failingMkdir(const char* path, mode_t mode) asm("mkdir");
int failingMkdir(const char* path, mode_t mode) {
    return refuses(path) ? -1 : static_cast<int>(callNext("mkdir", path, mode));
}

ssize_t failingWrite(int descriptor, const void* bytes, std::size_t count) asm("write");
ssize_t failingWrite(int descriptor, const void* bytes, std::size_t count) {
    static std::atomic<long> written = 0;
    const char* room = std::getenv("FAILING_ROOM");
    if (std::error_code ignored;
        room != nullptr && count > 0 &&
        isOnDisk(std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored))) {
        count = std::clamp<long>(std::atol(room) - written, 0, static_cast<long>(count));
        if (count == 0) {
            errno = ENOSPC;
            return -1;
        }
        written += static_cast<long>(count);
    }
    return callNext("write", descriptor, bytes, count);
}
}
