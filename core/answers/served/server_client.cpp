#include "answers/served/server_client.h"

#include "answers/served/server.h"
#include "text/unicode.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace statelens {
namespace {

std::string keyIn(const std::string& variable) {
    std::string key(variable.empty() ? "" : trim(std::getenv(variable.c_str())));
    if (std::ranges::any_of(key, [](unsigned char letter) { return letter <= ' ' || letter >= 0x7F; })) {
        throw Error(concat("the key in ", variable, " holds a blank or a character that no key has"));
    }
    return key;
}

/// A server's complaint may quote only a part of the key.
std::string withoutPartsOf(const std::string& key, const std::string& text) {
    constexpr std::size_t shortest = 8;
    std::string hidden = text;
    for (std::size_t place = 0; place + shortest <= text.size(); ++place) {
        if (contains(key, std::string_view(text).substr(place, shortest))) {
            hidden.replace(place, shortest, shortest, '*');
        }
    }
    return hidden;
}

/// Completions have two lists, and chat has one of objects. llama.cpp gives the second shape on both routes.
std::vector<std::pair<std::string, double>> logProbabilitiesIn(const Json& choice) {
    const Json given = choice.value("logprobs", Json());
    std::vector<std::pair<std::string, double>> tokens;
    const auto take = [&](const Json& token, const Json& number) {
        // Nothing predicts a prompt's first token, so that has null.
        tokens.emplace_back(plainText(token), number.is_number() ? number.get<double>() : 0);
    };
    if (given.is_object() && given.value("content", Json()).is_array()) {
        for (const Json& entry : given["content"]) {
            take(entry.at("token"), entry.at("logprob"));
        }
    } else if (given.is_object() && given.value("tokens", Json()).is_array()) {
        for (const Json& token : given["tokens"]) {
            take(token, given.at("token_logprobs").at(tokens.size()));
        }
    }
    return tokens;
}

ServerReply replyIn(const Json& body, bool isChat, bool echoes) {
    const Json& choice = body.at("choices").at(0);
    const Json text = isChat ? choice.at("message").value("content", Json()) : choice.at("text");
    const std::string finish = plainText(choice.value("finish_reason", Json()));
    ServerReply reply{.text = text.is_null() ? "" : text.get<std::string>(),
                      .isCut = finish == "length",
                      .logProbabilities = logProbabilitiesIn(choice)};
    reply.scoredTokens = reply.logProbabilities.size();
    if (const Json usage = body.value("usage", Json());
        usage.is_object() && usage.value("prompt_tokens", Json()).is_number_unsigned()) {
        reply.promptTokens = usage["prompt_tokens"];
    }
    if (finish == "error" || finish == "abort") {
        throw Error(concat("the answer ended with \"", finish, '"'));
    }
    // Any other reason, such as a filter or a lack of resources, says that the server ended the answer, not the model.
    constexpr std::array ordinary{"stop", "length", "eos", "eos_token", "stop_sequence", "end_turn"};
    const bool gaveNoReason = choice.value("finish_reason", Json()).is_null() || finish.empty();
    const bool isWhole = gaveNoReason ? !reply.text.empty() : std::ranges::count(ordinary, finish) > 0;
    if (!isWhole || (text.is_null() && !reply.isCut)) {
        return {.refusalStatus = 200,
                .refusal = concat("the server sent no whole answer", gaveNoReason ? "" : " and said " + finish)};
    }
    // Only a prompt's end is ever scored, and its text is known.
    if (constexpr std::ptrdiff_t kept = 1024; echoes) {
        auto& all = reply.logProbabilities;
        all.erase(all.begin(), all.end() - std::min(kept, std::ssize(all)));
        reply.text.clear();
    }
    return reply;
}

} // namespace

bool ServerReply::isTooLong() const {
    constexpr std::array signs{"context length",  "context_length",  "context size",
                               "context window",  "maximum context", "too long",
                               "too many tokens", "max_model_len",   "maximum model length"};
    const std::string words = asciiLower(refusal);
    return refusalStatus == 413 || std::ranges::any_of(signs, [&](const char* sign) { return contains(words, sign); });
}

ServerClient::ServerClient(const RunFolder& run, const TrainingSettings& settings, const Task& task)
    : root_(serverRoot(settings.model)), keyVariable_(keyVariableInUse(settings)), key_(keyIn(keyVariable_)),
      task_(task), http_(root_, key_, settings.requestSeconds, static_cast<int>(settings.retries),
                         {.stop = task.stop, .onNotice = [this](const std::string& notice) {
                              const std::lock_guard lock(noticing_);
                              task_.notice(notice);
                          }}) {
    requireAgreement(run, settings);
}

void ServerClient::report(const Progress& progress) const {
    const std::lock_guard lock(noticing_);
    task_.advance(progress);
}

std::string ServerClient::withoutKey(const std::string& text) const {
    // A server without keys is often given a word such as "none" for one, which its answers may well hold.
    constexpr std::size_t shortestKey = 8;
    return key_.size() < shortestKey ? text : replaced(text, key_, "[key]");
}

HttpResponse ServerClient::send(const std::string& path, std::string body) const {
    try {
        return http_.post(path, std::move(body));
    } catch (const NetworkError& failure) {
        throw ServerFailure(0, failure.what());
    }
}

std::string ServerClient::complaintIn(const HttpResponse& response) const {
    constexpr std::size_t longest = 300;
    Json said = Json::parse(response.body.substr(0, 10'000), nullptr, false);
    for (const char* field : {"error", "message", "detail"}) {
        if (said.is_object() && said.contains(field)) {
            said = Json(said[field]);
        }
    }
    const std::string words = withoutPartsOf(
        key_, simplified(withoutKey(said.is_discarded() ? response.body : plainText(said))).substr(0, 2 * longest));
    return concat("HTTP ", response.status, words.empty() ? "" : ", " + validUtf8(words.substr(0, longest)));
}

void ServerClient::fail(const HttpResponse& response) const {
    const long status = response.status;
    if (status == 401 || status == 403) {
        // Such a complaint often quotes a part of the key.
        throw ServerFailure(
            status, concat(root_, " answered HTTP ", status,
                           keyVariable_.empty()
                               ? "; put its key into STATELENS_API_KEY, or into the variable that key-variable names"
                               : ", so it does not take the key in " + keyVariable_));
    }
    if (status / 100 == 3) {
        throw ServerFailure(
            status,
            concat(root_, " redirects to another address, where no text or key is sent; give the final address"));
    }
    const std::string wait = response.header("retry-after");
    throw ServerFailure(status, concat(root_, " answered ", complaintIn(response),
                                       wait.empty() ? "" : concat(" (Retry-After: ", withoutKey(wait), ")")));
}

std::vector<std::string> ServerClient::models() const {
    const HttpResponse response = send("/models", "");
    if (response.status / 100 != 2) {
        fail(response);
    }
    std::vector<std::string> names;
    try {
        for (const Json list = parseJson(response.body, root_); const Json& model : list.at("data")) {
            names.push_back(withoutKey(model.at("id")));
        }
    } catch (const Json::exception&) {
        names.clear();
    }
    return names;
}

ServerReply ServerClient::ask(const Json& request) const {
    const bool isChat = request.contains("messages");
    const HttpResponse response = send(isChat ? "/chat/completions" : "/completions", toJsonLine(request));
    if (response.status == 400 || response.status == 413 || response.status == 422) {
        return {.refusalStatus = response.status, .refusal = "the server answered " + complaintIn(response)};
    }
    if (response.status / 100 != 2) {
        fail(response);
    }
    const auto unreadable = [&] {
        return ServerFailure(0, concat(root_, " sent something other than a completion: ", complaintIn(response)));
    };
    try {
        ServerReply reply = replyIn(parseJson(response.body, root_), isChat, request.contains("echo"));
        if (const std::string text = withoutKey(reply.text); text != reply.text) {
            reply = {text, reply.isCut};
        }
        return reply;
    } catch (const Json::exception&) {
        throw unreadable();
    } catch (const Error&) {
        throw unreadable();
    }
}

} // namespace statelens
