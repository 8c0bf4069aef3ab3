#include "hub/http.h"

#include "support/version.h"

#include <curl/curl.h>

#include <algorithm>
#include <charconv>
#include <exception>
#include <memory>
#include <mutex>

namespace statelens {
namespace {

constexpr int maxRedirects = 10;
constexpr long connectSeconds = 10;
constexpr std::size_t maxBodyBytes = 64'000'000;

/// The scheme, host and port.
std::string_view originOf(std::string_view url) {
    return url.substr(0, url.find_first_of("/?#", url.find("://") + 3));
}

/// What libcurl's callbacks share. No exception may pass through libcurl, so one is kept for later.
struct Transfer {
    CURL* handle;
    const HttpClient::Receiver& receive;
    std::stop_token stop;
    HttpResponse response;
    std::exception_ptr failure;
};

std::size_t onHeader(char* bytes, std::size_t /*one*/, std::size_t count, Transfer* transfer) {
    const std::string_view line(bytes, count);
    if (line.starts_with("HTTP/")) {
        transfer->response.headers.clear();
    } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
        transfer->response.headers[asciiLower(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
    curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &transfer->response.status);
    return count;
}

std::size_t onBody(char* bytes, std::size_t /*one*/, std::size_t count, Transfer* transfer) {
    try {
        if (!transfer->receive) {
            if (transfer->response.body.append(bytes, count).size() > maxBodyBytes) {
                throw NetworkError(concat("a server's answer is larger than the limit of ", formatBytes(maxBodyBytes)));
            }
        } else if (transfer->response.status / 100 == 2) {
            transfer->receive(transfer->response, {bytes, count});
        }
        return count;
    } catch (...) {
        transfer->failure = std::current_exception();
        return 0;
    }
}

int onTick(Transfer* transfer, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return transfer->stop.stop_requested() ? 1 : 0;
}

bool isPassingFailure(long status) {
    return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
}

/// The seconds that the server asks for in Retry-After, or in the hub's RateLimit header, such as "api";r=0;t=55.
std::optional<std::uint64_t> secondsAskedFor(const HttpResponse& response) {
    if (const auto seconds = response.numericHeader("retry-after")) {
        // A fraction of a second is rounded up.
        return *seconds + (contains(response.header("retry-after"), ".") ? 1 : 0);
    }
    if (const time_t date = curl_getdate(response.header("retry-after").c_str(), nullptr); date > 0) {
        return std::max<time_t>(0, date - std::time(nullptr));
    }
    const std::string limit = replaced(response.header("ratelimit"), " ", "");
    const std::size_t reset = limit.find(";t=");
    if (response.status == 429 && reset != std::string::npos) {
        return std::strtoull(limit.c_str() + reset + 3, nullptr, 10);
    }
    return std::nullopt;
}

} // namespace

struct HttpClient::Request {
    std::string url;
    std::uint64_t offset = 0;
    Receiver receive;                ///< empty for HEAD and for post()
    std::optional<std::string> json; ///< given by post()
};

bool isLoopback(std::string_view url) {
    const std::string_view origin = originOf(url);
    const std::string_view place = origin.substr(origin.find_last_of("/@") + 1);
    const std::string host = asciiLower(place.substr(0, place.find(':')));
    return host == "localhost" || place.starts_with("[::1]") ||
           (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

std::string HttpResponse::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

std::optional<std::uint64_t> HttpResponse::numericHeader(const std::string& name) const {
    const std::string text = header(name);
    std::uint64_t number = 0;
    const bool parsed = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
    return parsed ? std::optional(number) : std::nullopt;
}

HttpClient::HttpClient(std::string baseUrl, std::string token, long patience, int retries, Task task)
    : baseUrl_(std::move(baseUrl)), token_(std::move(token)), patience_(patience), retries_(retries),
      task_(std::move(task)) {
    static std::once_flag initialized;
    std::call_once(initialized, [] { curl_global_init(CURL_GLOBAL_DEFAULT); });
}

HttpResponse HttpClient::head(const std::string& path, const std::function<bool(const HttpResponse&)>& suffices) const {
    return follow({baseUrl_ + path}, suffices);
}

HttpResponse HttpClient::get(const std::string& path, std::uint64_t offset, const Receiver& receive) const {
    return follow({baseUrl_ + path, offset, receive}, [](const HttpResponse&) { return false; });
}

HttpResponse HttpClient::post(const std::string& path, std::string json) const {
    return sendWithRetries({.url = baseUrl_ + path, .json = std::move(json)});
}

std::string HttpClient::host() const {
    const std::string_view origin = originOf(baseUrl_);
    return std::string(origin.substr(origin.find_last_of("/@") + 1));
}

HttpResponse HttpClient::follow(Request request, const std::function<bool(const HttpResponse&)>& suffices) const {
    for (int redirects = 0; redirects <= maxRedirects; ++redirects) {
        if (!request.url.starts_with("https://") && !request.url.starts_with("http://")) {
            throw NetworkError(host() + " redirects to something other than a web address");
        }
        HttpResponse response = sendWithRetries(request);
        if (response.status / 100 != 3 || suffices(response)) {
            return response;
        }
        request.url = response.header("location");
    }
    throw NetworkError(host() + " redirects without end");
}

HttpResponse HttpClient::sendWithRetries(const Request& request) const {
    // The hub counts requests in spans of five minutes.
    constexpr std::uint64_t longestWait = 310;
    using Clock = std::chrono::steady_clock;
    for (int retry = 0;; ++retry) {
        while (Clock::now() < pausedUntil_->load()) {
            sleepUnlessStopped(std::chrono::ceil<std::chrono::milliseconds>(pausedUntil_->load() - Clock::now()),
                               task_.stop);
        }
        std::uint64_t seconds = 1U << std::min(retry, 3);
        std::string failure;
        try {
            HttpResponse response = send(request);
            const std::optional<std::uint64_t> asked = secondsAskedFor(response);
            seconds = asked.value_or(seconds);
            if (!isPassingFailure(response.status) || retry == retries_ || seconds > longestWait) {
                return response;
            }
            if (asked) {
                *pausedUntil_ = std::max(pausedUntil_->load(), Clock::now() + std::chrono::seconds(seconds));
            }
            failure = concat(host(), " answered HTTP ", response.status);
        } catch (const NoConnection& lost) {
            // A download goes on from where it broke off, which only its caller knows.
            if (!request.json || retry == retries_) {
                throw;
            }
            failure = lost.what();
        }
        task_.notice(concat(failure, "; trying again in ", seconds, " s."));
        sleepUnlessStopped(std::chrono::seconds(seconds), task_.stop);
    }
}

HttpResponse HttpClient::send(const Request& request) const {
    throwIfStopped(task_.stop);
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(), &curl_easy_cleanup);
    CURL* handle = owner.get();
    Transfer transfer{handle, request.receive, task_.stop};
    curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(handle, CURLOPT_NOBODY, request.receive || request.json ? 0L : 1L);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, concat("statelens/", version()).c_str());
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, connectSeconds);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, patience_);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, &onHeader);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, &transfer);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, &onBody);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, &onTick);
    curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &transfer);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
        curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:"),
        &curl_slist_free_all);
    if (request.json) {
        curl_easy_setopt(handle, CURLOPT_TIMEOUT, patience_);
    }
    if (request.json && !request.json->empty()) {
        curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.json->c_str());
    }
    // A proxy cannot reach this machine's own server, and would only get to see the text and the key.
    if (request.json && isLoopback(request.url)) {
        curl_easy_setopt(handle, CURLOPT_NOPROXY, "*");
    }
    if (request.offset > 0) {
        curl_easy_setopt(handle, CURLOPT_RANGE, concat(request.offset, "-").c_str());
    }
    if (!token_.empty() && originOf(request.url) == originOf(baseUrl_)) {
        curl_easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(handle, CURLOPT_XOAUTH2_BEARER, token_.c_str());
    }

    const CURLcode result = curl_easy_perform(handle);
    if (transfer.failure) {
        std::rethrow_exception(transfer.failure);
    }
    throwIfStopped(task_.stop);
    if (result == CURLE_OPERATION_TIMEDOUT && request.json) {
        throw NoConnection(concat(host(), " gave no answer within the ", patience_, " s of request-seconds"));
    }
    if (result != CURLE_OK) {
        throw NoConnection(concat(transfer.response.status == 0 ? "cannot reach " : "lost the connection to ", host(),
                                  " (", curl_easy_strerror(result), ")"));
    }
    if (char* target = nullptr; curl_easy_getinfo(handle, CURLINFO_REDIRECT_URL, &target) == CURLE_OK && target) {
        transfer.response.headers["location"] = target;
    }
    return std::move(transfer.response);
}

} // namespace statelens
