#include "runners/ssh/channel.h"

#include "support/files.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace statelens {
namespace {

constexpr std::size_t pieceBytes = 1 << 18;
constexpr std::size_t longestLine = 64'000'000;

} // namespace

void Channel::limitWaiting(std::stop_token stop, std::chrono::seconds patience) {
    stop_ = std::move(stop);
    patience_ = patience;
}

void Channel::waitFor(int descriptor, short event) const {
    constexpr int millisecondsBetweenLooks = 100;
    const auto start = std::chrono::steady_clock::now();
    pollfd wanted{descriptor, event};
    do {
        throwIfStopped(stop_);
        if (patience_.count() > 0 && std::chrono::steady_clock::now() - start > patience_) {
            throw ConnectionLost(concat("it has not answered for ", patience_.count(), " s"));
        }
    } while (poll(&wanted, 1, millisecondsBetweenLooks) <= 0);
}

void Channel::write(std::string_view bytes) {
    while (!bytes.empty()) {
        waitFor(output_, POLLOUT);
        // Writing to a socket that has closed must not raise SIGPIPE in the window.
        const auto count = input_ == output_ ? ::send(output_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)
                                             : ::write(output_, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if (errno != EINTR && errno != EAGAIN) {
            throw ConnectionLost("the connection was closed");
        }
    }
}

void Channel::sendFile(Json message, const std::filesystem::path& file, std::uint64_t offset,
                       const std::function<void(std::uint64_t)>& onSent) {
    const MappedFile mapped(file);
    const std::string_view bytes = mapped.bytes().substr(std::min<std::uint64_t>(offset, mapped.bytes().size()));
    message["size"] = bytes.size();
    send(message);
    for (std::size_t first = 0; first < bytes.size(); first += pieceBytes) {
        const std::string_view piece = bytes.substr(first, pieceBytes);
        write(piece);
        if (onSent) {
            onSent(piece.size());
        }
    }
}

void Channel::readMore() {
    waitFor(input_, POLLIN);
    const std::size_t before = unread_.size();
    unread_.resize(before + pieceBytes);
    const auto count = ::read(input_, unread_.data() + before, pieceBytes);
    unread_.resize(before + std::max<std::int64_t>(count, 0));
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) {
        throw ConnectionLost("the connection was closed");
    }
}

std::string Channel::readLine() {
    std::size_t end = 0;
    while ((end = unread_.find('\n')) == std::string::npos) {
        if (unread_.size() > longestLine) {
            throw ConnectionLost("it sends a line without end");
        }
        readMore();
    }
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    return line;
}

Json Channel::receive() {
    try {
        return parseJson(readLine(), "a message");
    } catch (const FileError&) {
        throw ConnectionLost("it sends something that is not a message of StateLens");
    }
}

void Channel::read(std::uint64_t size, const std::function<void(std::string_view)>& take) {
    while (size > 0) {
        if (unread_.empty()) {
            readMore();
        }
        const std::size_t count = std::min<std::uint64_t>(size, unread_.size());
        take(std::string_view(unread_).substr(0, count));
        unread_.erase(0, count);
        size -= count;
    }
}

} // namespace statelens
