#pragma once

#include "hub/http.h"
#include "hub/hub_cache.h"

namespace statelens {

/// One commit of a model on the hub, fetched file by file into the cache. Failures are NetworkErrors.
class RemoteModel {
public:
    /// Asks the hub for the revision's commit. Every file then comes from that one, even if the branch moves on.
    RemoteModel(std::string name, std::string revision, HttpClient client, HubCache cache, Task task);

    const std::string& commit() const { return commit_; }

    /// Makes sure that the file is in the commit's snapshot. False if the model has no such file.
    bool fetch(const std::string& file) const;
    /// Nothing if the model has no such file.
    std::optional<std::uint64_t> sizeOf(const std::string& file) const;

private:
    struct RemoteFile {
        std::string name;
        std::string commit;
        std::string etag;
        std::optional<std::uint64_t> size;
    };

    std::string pathOf(const std::string& file) const;
    /// Nothing for a file that the hub does not have. The cache is told where the hub says so in as many words.
    std::optional<RemoteFile> lookUp(const std::string& file) const;
    void download(const RemoteFile& file) const;
    void continueDownload(const RemoteFile& file, const std::filesystem::path& partial) const;
    [[noreturn]] void throwRefusal(const HttpResponse& response, const std::string& file) const;

    std::string name_;
    std::string revision_;
    HttpClient client_;
    HubCache cache_;
    Task task_;
    std::string commit_;
};

} // namespace statelens
