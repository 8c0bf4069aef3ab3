#pragma once

#include "answers/served/server_client.h"

#include <unordered_map>

namespace statelens {

/// A run's log of all that its server has answered, by the hash of each request. Several threads and processes may
/// add to it. A line that a killed writer tore is passed over, and its request is made again.
class ReplyStore {
public:
    explicit ReplyStore(std::filesystem::path file) : file_(std::move(file)) {}

    static std::string keyOf(const Json& request);

    /// Reads what has been added since the last call.
    void update();
    std::optional<ServerReply> find(const std::string& key) const;
    /// A refusal is remembered only by this object, since the server may be mended.
    void add(const std::string& key, const ServerReply& reply);
    /// Throws if a reply could not be kept, which should be known before it is paid for.
    void requireWritable() const;

private:
    std::filesystem::path file_;
    std::int64_t bytesRead_ = 0;
    mutable std::mutex mutex_;
    std::unordered_map<std::string, ServerReply> replies_;
};

} // namespace statelens
