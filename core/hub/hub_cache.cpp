#include "hub/hub_cache.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <thread>

namespace statelens {
namespace fs = std::filesystem;

bool isPlainName(std::string_view name) {
    const auto isPlain = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || letter == '-' || letter == '_' || letter == '.';
    };
    return !name.empty() && name.size() <= 120 && name.front() != '.' && std::ranges::all_of(name, isPlain);
}

bool isCommit(std::string_view revision) {
    return revision.size() == 40 && revision.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

HubCache::HubCache(const fs::path& root, const std::string& model) {
    std::string name = "models";
    for (const std::string_view part : split(model, "/")) {
        name.append("--").append(part);
    }
    folder_ = root / name;
    locks_ = root / ".locks" / name;
}

std::optional<std::string> HubCache::commitOf(const std::string& revision) const {
    if (isCommit(revision)) {
        return revision;
    }
    const fs::path file = folder_ / "refs" / revision;
    const std::string commit(fs::exists(file) ? trim(readFile(file)) : "");
    return isPlainName(commit) ? std::optional(commit) : std::nullopt;
}

void HubCache::setCommit(const std::string& revision, const std::string& commit) const {
    if (commitOf(revision) != commit) {
        writeFileAtomically(folder_ / "refs" / revision, commit);
    }
}

void HubCache::link(const std::string& commit, const std::string& file, const std::string& etag) const {
    const fs::path entry = snapshot(commit) / file;
    if (fs::exists(entry)) {
        return;
    }
    createFolders(entry.parent_path());
    std::error_code failure;
    fs::remove(entry, failure); // a link whose blob was deleted
    fs::create_symlink(fs::path("../../blobs") / etag, entry, failure);
    if (failure && !fs::exists(entry)) {
        throw FileError(entry, "cannot create the link: " + failure.message());
    }
}

bool HubCache::isKnownAbsent(const std::string& commit, const std::string& file) const {
    return fs::exists(folder_ / ".no_exist" / commit / file);
}

void HubCache::markAbsent(const std::string& commit, const std::string& file) const {
    try {
        writeFileAtomically(folder_ / ".no_exist" / commit / file, "");
    } catch (const FileError&) {
        // The mark only saves a request, and a cluster's shared cache may be read-only.
    }
}

std::unique_ptr<FileDescriptor> HubCache::lockBlob(const std::string& etag, const Task& task) const {
    createFolders(locks_);
    auto lock = std::make_unique<FileDescriptor>(locks_ / (etag + ".lock"), O_RDWR | O_CREAT);
    // FileDescriptor::tryLock() is a different kind of lock, which Python's would not see.
    while (flock(lock->get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        task.advance({.activity = "Waiting for another download of the same file"});
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    return lock;
}

} // namespace statelens
