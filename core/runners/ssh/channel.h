#pragma once

#include "support/json.h"
#include "support/task.h"

#include <chrono>

namespace statelens {

/// The other end has gone, or has been silent for too long.
class ConnectionLost : public Error {
public:
    using Error::Error;
};

/// Lines, and runs of bytes, to and from another process. Waiting for it can be stopped, and has a limit.
class Channel {
public:
    /// It does not own the descriptors, which may be the same socket.
    Channel(int input, int output) : input_(input), output_(output) {}

    /// From now on a stop throws Cancelled, and silence throws ConnectionLost after `patience`. Zero waits for ever.
    void limitWaiting(std::stop_token stop, std::chrono::seconds patience);

    void write(std::string_view bytes);
    void send(const Json& message) { write(toJsonLine(message)); }
    /// Sends the message with the "size" of the file from `offset` on, and then those bytes. A file that is replaced or
    /// grows meanwhile is sent as it was.
    void sendFile(Json message, const std::filesystem::path& file, std::uint64_t offset = 0,
                  const std::function<void(std::uint64_t bytes)>& onSent = {});

    /// Without its line feed.
    std::string readLine();
    Json receive();
    /// Hands over exactly this many bytes, in pieces.
    void read(std::uint64_t size, const std::function<void(std::string_view)>& take);

private:
    void waitFor(int descriptor, short event) const;
    void readMore();

    int input_;
    int output_;
    std::stop_token stop_;
    std::chrono::seconds patience_{0};
    std::string unread_;
};

} // namespace statelens
