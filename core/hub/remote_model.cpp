#include "hub/remote_model.h"

#include "support/hash.h"

#include <fcntl.h>
#include <unistd.h>

#include "models/model_files.h"
#include <chrono>
#include <random>
#include <utility>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr int maxAttempts = 5;
constexpr std::size_t sha256Digits = 64;
constexpr auto progressInterval = std::chrono::milliseconds(100);

/// The hub describes a large file in its redirect, since the host that stores it has ETags of its own.
bool describesLinkedFile(const HttpResponse& response) {
    return response.headers.contains("x-linked-etag") && response.headers.contains("x-linked-size");
}

std::string withoutQuotes(std::string etag) {
    if (etag.starts_with("W/")) {
        etag.erase(0, 2);
    }
    std::erase(etag, '"');
    return etag;
}

bool isWebPage(const HttpResponse& response, std::string_view firstBytes) {
    const std::string opening = asciiLower(trim(firstBytes.substr(0, 100)));
    return response.header("content-type").starts_with("text/html") || opening.starts_with("<!doctype html") ||
           opening.starts_with("<html");
}

std::uint64_t sizeOrZero(const fs::path& file) {
    std::error_code missing;
    const std::uint64_t size = fs::file_size(file, missing);
    return missing ? 0 : size;
}

/// What downloads of the blob, Python's among them, have received so far.
std::vector<fs::path> partialFilesOf(const fs::path& blob) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::directory_iterator(blob.parent_path())) {
        if (entry.path().filename().string().starts_with(blob.filename().string() + ".") &&
            entry.path().extension() == ".incomplete") {
            files.push_back(entry.path());
        }
    }
    return files;
}

/// A file of this process's own, which begins as a copy of the longest partial one. Some cluster file systems let two
/// processes hold the blob's lock, and a shared file would then be damaged.
fs::path startPartialFile(const fs::path& blob) {
    fs::path own = concat(blob.string(), ".", std::hex, std::random_device()(), ".incomplete");
    const std::vector<fs::path> earlier = partialFilesOf(blob);
    if (!earlier.empty()) {
        std::error_code vanished;
        fs::copy_file(std::ranges::max(earlier, {}, sizeOrZero), own, vanished);
    }
    // One that is still being written to is another process's. The others would only fill the disk.
    for (const fs::path& file : earlier) {
        std::error_code vanished;
        if (fs::file_time_type::clock::now() - fs::last_write_time(file, vanished) > std::chrono::minutes(5)) {
            fs::remove(file, vanished);
        }
    }
    return own;
}

} // namespace

RemoteModel::RemoteModel(std::string name, std::string revision, HttpClient client, HubCache cache, Task task)
    : name_(std::move(name)), revision_(std::move(revision)), client_(std::move(client)), cache_(std::move(cache)),
      task_(std::move(task)) {
    auto config = lookUp("config.json");
    if (!config) {
        config = lookUp(adapterConfigFile);
    }
    if (!config) {
        throw NetworkError(
            concat("there is no such folder, and ", client_.host(), " has no such model (or it has no config.json)"));
    }
    commit_ = config->commit;
}

bool RemoteModel::fetch(const std::string& file) const {
    if (fs::exists(cache_.snapshot(commit_) / file)) {
        return true;
    }
    if (cache_.isKnownAbsent(commit_, file)) {
        return false;
    }
    const auto remote = lookUp(file);
    if (!remote) {
        return false;
    }
    if (remote->commit != commit_) {
        throw NetworkError(concat(client_.host(), " gives ", file, " from another commit than the one asked for"));
    }
    const auto lock = cache_.lockBlob(remote->etag, task_);
    if (!fs::exists(cache_.blob(remote->etag))) {
        download(*remote);
    }
    cache_.link(commit_, file, remote->etag);
    return true;
}

std::optional<std::uint64_t> RemoteModel::sizeOf(const std::string& file) const {
    const auto remote = lookUp(file);
    return remote ? std::optional(remote->size.value_or(0)) : std::nullopt;
}

std::string RemoteModel::pathOf(const std::string& file) const {
    return concat("/", name_, "/resolve/", commit_.empty() ? revision_ : commit_, "/", file);
}

std::optional<RemoteModel::RemoteFile> RemoteModel::lookUp(const std::string& file) const {
    RemoteFile remote{.name = file};
    // A redirect can carry these even if the final answer does not.
    const auto takeNames = [&](const HttpResponse& answer) {
        remote.commit = remote.commit.empty() ? answer.header("x-repo-commit") : remote.commit;
        remote.etag = remote.etag.empty() ? answer.header("x-linked-etag") : remote.etag;
        return describesLinkedFile(answer);
    };
    const HttpResponse response = client_.head(pathOf(file), takeNames);
    if (response.header("x-error-code") == "RevisionNotFound") {
        throw NetworkError(concat(client_.host(), " has no revision \"", revision_, "\" of this model"));
    }
    if (response.status == 404) {
        // A proxy's 404 must not hide the file for good, from Python too.
        if (response.header("x-error-code") == "EntryNotFound" && !commit_.empty()) {
            cache_.markAbsent(commit_, file);
        }
        return std::nullopt;
    }
    if (response.status >= 400) {
        throwRefusal(response, file);
    }
    remote.size = response.numericHeader(takeNames(response) ? "x-linked-size" : "content-length");
    remote.etag = withoutQuotes(remote.etag.empty() ? response.header("etag") : remote.etag);
    if (!isPlainName(remote.commit) || !isPlainName(remote.etag)) {
        throw NetworkError(concat(client_.host(), " does not answer like a Hugging Face hub; check HF_ENDPOINT, and "
                                                  "whether a proxy or a login page is in the way"));
    }
    return remote;
}

void RemoteModel::download(const RemoteFile& file) const {
    const fs::path blob = cache_.blob(file.etag);
    createFolders(blob.parent_path());
    const fs::path partial = startPartialFile(blob);
    for (int attempt = 1;; ++attempt) {
        const std::uint64_t before = sizeOrZero(partial);
        try {
            continueDownload(file, partial);
            break;
        } catch (const NetworkError& failure) {
            if (fs::exists(blob)) {
                break;
            }
            const std::uint64_t received = sizeOrZero(partial);
            if (received == 0) {
                throw;
            }
            if (received <= before || attempt == maxAttempts) {
                throw NetworkError(concat("the download of ", file.name, " was cut off after ", formatBytes(received),
                                          ": ", failure.what(), ". The next try resumes it"));
            }
        }
    }
    // The ETag of a large file is its checksum. Another process may have finished first, and cleared up.
    const bool isWanted = !fs::exists(blob);
    const bool isDamaged = isWanted && file.etag.size() == sha256Digits && sha256OfFile(partial) != file.etag;
    if (isWanted && !isDamaged) {
        fs::rename(partial, blob);
    }
    std::ranges::for_each(partialFilesOf(blob), removeAll);
    if (isDamaged) {
        throw NetworkError(concat(file.name, " arrived damaged (its checksum is wrong); try again"));
    }
}

void RemoteModel::continueDownload(const RemoteFile& file, const fs::path& partial) const {
    const FileDescriptor output(partial, O_WRONLY | O_CREAT | O_APPEND);
    std::uint64_t received = fs::file_size(partial);
    const auto startOver = [&] { fs::resize_file(partial, received = 0); };
    if (received == file.size) {
        return;
    }
    if (!file.size || received > *file.size) {
        startOver();
    }

    std::chrono::steady_clock::time_point lastReport;
    const auto report = [&] {
        lastReport = std::chrono::steady_clock::now();
        task_.advance({concat("Downloading ", name_), static_cast<std::int64_t>(received),
                       static_cast<std::int64_t>(file.size.value_or(0)),
                       concat(file.name, ", ", formatBytes(received))});
    };
    bool started = false;
    const HttpResponse response = client_.get(pathOf(file.name), received, [&](const auto& answer, auto bytes) {
        if (!std::exchange(started, true)) {
            if (isWebPage(answer, bytes)) {
                throw NetworkError(concat(client_.host(), " sent a web page instead of ", file.name,
                                          "; a proxy or a login page may be in the way"));
            }
            if (answer.status != 206) {
                startOver();
            }
        }
        if (file.size && received + bytes.size() > *file.size) {
            startOver();
            throw NetworkError(concat(client_.host(), " sent more of ", file.name, " than it announced"));
        }
        output.write(bytes);
        received += bytes.size();
        if (std::chrono::steady_clock::now() - lastReport >= progressInterval) {
            report();
        }
    });
    if (response.status / 100 != 2) {
        throwRefusal(response, file.name);
    }
    if (received < file.size) {
        throw NetworkError(concat(client_.host(), " sent less of ", file.name, " than it announced"));
    }
    fsync(output.get());
    report();
}

void RemoteModel::throwRefusal(const HttpResponse& response, const std::string& file) const {
    // To keep private names private, the hub answers 401 for a model that does not exist.
    if ((response.status == 401 || response.status == 403) && commit_.empty()) {
        throw NetworkError(concat("there is no such folder, and ", client_.host(),
                                  " has no such model or refuses it (HTTP ", response.status,
                                  "). A private or gated model needs a valid HF_TOKEN, or hf auth login"));
    }
    throw NetworkError(concat(client_.host(), " answered HTTP ", response.status, " for ", file));
}

} // namespace statelens
