#pragma once

#include "support/files.h"
#include "support/task.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace statelens {

/// Safe as one part of a path and of a URL. Every name that comes from a server must pass.
bool isPlainName(std::string_view name);

bool isCommit(std::string_view revision);

/// One model's part of the cache that huggingface_hub keeps. Contents lie in blobs/ under their ETag, snapshots/COMMIT
/// links to them by file name, and refs/REVISION names the commit last seen.
class HubCache {
public:
    HubCache(const std::filesystem::path& root, const std::string& model);

    /// A revision is a branch, a tag or a whole commit.
    std::optional<std::string> commitOf(const std::string& revision) const;
    void setCommit(const std::string& revision, const std::string& commit) const;

    std::filesystem::path snapshot(const std::string& commit) const { return folder_ / "snapshots" / commit; }
    std::filesystem::path blob(const std::string& etag) const { return folder_ / "blobs" / etag; }
    void link(const std::string& commit, const std::string& file, const std::string& etag) const;

    bool isKnownAbsent(const std::string& commit, const std::string& file) const;
    void markAbsent(const std::string& commit, const std::string& file) const;

    /// Waits until no other process, Python's included, is fetching the blob. The lock ends with the result.
    std::unique_ptr<FileDescriptor> lockBlob(const std::string& etag, const Task& task) const;

private:
    std::filesystem::path folder_;
    std::filesystem::path locks_;
};

} // namespace statelens
