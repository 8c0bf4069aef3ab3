#pragma once

#include "support/task.h"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace statelens {

/// The server could not be reached, or did not give what was asked for.
class NetworkError : public Error {
public:
    using Error::Error;
};

/// The server was not reached at all, as opposed to one that refused.
class NoConnection : public NetworkError {
public:
    using NetworkError::NetworkError;
};

struct HttpResponse {
    long status = 0;
    std::map<std::string, std::string> headers; ///< names in lower case
    std::string body;                           ///< of the answer to post(), whatever its status

    /// Empty if absent.
    std::string header(const std::string& name) const;
    std::optional<std::uint64_t> numericHeader(const std::string& name) const;
};

/// Whether the address names this machine.
bool isLoopback(std::string_view url);

/// Requests to one server, whose token no other server gets to see.
class HttpClient {
public:
    using Receiver = std::function<void(const HttpResponse&, std::string_view bytes)>;

    /// `patience` is the number of seconds for which a server may stay silent. A request that meets a busy or
    /// failing server is repeated up to `retries` times, after as long as the server asks for.
    HttpClient(std::string baseUrl, std::string token, long patience, int retries, Task task);

    /// Follows redirects, up to the first answer for which `suffices` holds.
    HttpResponse head(const std::string& path, const std::function<bool(const HttpResponse&)>& suffices) const;
    /// Follows redirects. `receive` gets the body of a successful answer in pieces: from `offset` on if its status is
    /// 206, or else from the start.
    HttpResponse get(const std::string& path, std::uint64_t offset, const Receiver& receive) const;

    /// Sends JSON, or a GET if there is none. It follows no redirect, `patience` limits the whole request, and a lost
    /// connection is tried again too. Several threads may call it, if the task's callbacks allow that.
    HttpResponse post(const std::string& path, std::string json) const;

    /// For messages.
    std::string host() const;

private:
    struct Request;
    HttpResponse follow(Request request, const std::function<bool(const HttpResponse&)>& suffices) const;
    HttpResponse sendWithRetries(const Request& request) const;
    HttpResponse send(const Request& request) const;

    std::string baseUrl_;
    std::string token_;
    long patience_;
    int retries_;
    Task task_;
    /// When a server that has asked for a pause may be sent any thread's next request.
    std::shared_ptr<std::atomic<std::chrono::steady_clock::time_point>> pausedUntil_ =
        std::make_shared<std::atomic<std::chrono::steady_clock::time_point>>();
};

} // namespace statelens
