#pragma once

#include "answers/answers.h"
#include "hub/http.h"
#include "training/run_folder.h"

#include <mutex>

namespace statelens {

/// What a server has answered to one request.
struct ServerReply {
    std::string text;
    bool isCut = false;
    /// Of the text's tokens, or with "echo" of the prompt's last ones and the text's, where the server gives them.
    std::vector<std::pair<std::string, double>> logProbabilities;
    std::size_t scoredTokens = 0; ///< how many of those it gave in all
    std::size_t promptTokens = 0; ///< 0 if it does not say

    /// It will not answer this request, though it may answer others. These two then say why.
    long refusalStatus = 0;
    std::string refusal;

    bool isTooLong() const;
};

/// The server failed, or refuses every request, so asking on is of no use.
class ServerFailure : public Error {
public:
    ServerFailure(long status, const std::string& message) : Error(message), status(status) {}

    long status; ///< 0 if it gave none that tells
};

/// Talks the OpenAI protocol to one run's server. Several threads may use it, and their notices take turns.
class ServerClient {
public:
    /// Throws unless the user has agreed to this run's server.
    ServerClient(const RunFolder& run, const TrainingSettings& settings, const Task& task);

    std::vector<std::string> models() const;
    /// By the chat route if the request has messages. Neither a reply nor an error ever holds the key.
    ServerReply ask(const Json& request) const;
    /// Passes progress on to the task, between the senders' notices.
    void report(const Progress& progress) const;

private:
    HttpResponse send(const std::string& path, std::string body) const;
    /// The server's own words, shortened.
    std::string complaintIn(const HttpResponse& response) const;
    [[noreturn]] void fail(const HttpResponse& response) const;
    std::string withoutKey(const std::string& text) const;

    std::string root_;
    std::string keyVariable_;
    std::string key_;
    Task task_;
    mutable std::mutex noticing_;
    HttpClient http_;
};

} // namespace statelens
