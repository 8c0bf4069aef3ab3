#pragma once

#include "support/task.h"

#include <cstdint>
#include <functional>
#include <map>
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

    /// Empty if absent.
    std::string header(const std::string& name) const;
    std::optional<std::uint64_t> numericHeader(const std::string& name) const;
};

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
};

} // namespace statelens
