#include "answers/served/reply_store.h"

#include "support/files.h"
#include "support/hash.h"

#include <fcntl.h>

#include <fstream>

namespace statelens {
namespace {

constexpr int repliesVersion = 2;

} // namespace

std::string ReplyStore::keyOf(const Json& request) {
    return sha256(toJsonLine(request)).substr(0, 32);
}

void ReplyStore::update() {
    const std::lock_guard lock(mutex_);
    std::ifstream stream(file_, std::ios::binary);
    stream.seekg(bytesRead_);
    // A line without its end is still being written.
    for (std::string line; std::getline(stream, line) && !stream.eof();) {
        try {
            const Json json = parseJson(line, file_);
            requireKnownVersion(file_, json.at("version"), repliesVersion);
            // The first answer stands, so that every reader sees the same one.
            replies_.try_emplace(json.at("request"), ServerReply{json.at("text"), json.at("cut"), json.at("tokens"),
                                                                 json.at("scored_tokens"), json.at("prompt_tokens")});
        } catch (const NewerFormat&) {
            throw;
        } catch (const FileError&) {
        } catch (const Json::exception&) {
        }
        bytesRead_ += std::ssize(line) + 1;
    }
}

std::optional<ServerReply> ReplyStore::find(const std::string& key) const {
    const std::lock_guard lock(mutex_);
    const auto found = replies_.find(key);
    return found == replies_.end() ? std::nullopt : std::optional(found->second);
}

void ReplyStore::add(const std::string& key, const ServerReply& reply) {
    const std::lock_guard lock(mutex_);
    replies_.try_emplace(key, reply);
    if (reply.refusalStatus != 0) {
        return;
    }
    Json tokens = Json::array();
    for (const auto& [token, logProbability] : reply.logProbabilities) {
        tokens.push_back(Json::array({token, logProbability}));
    }
    appendLines(file_, toJsonLine({{"version", repliesVersion},
                                   {"request", key},
                                   {"text", reply.text},
                                   {"cut", reply.isCut},
                                   {"tokens", tokens},
                                   {"scored_tokens", reply.scoredTokens},
                                   {"prompt_tokens", reply.promptTokens}}));
}

void ReplyStore::requireWritable() const {
    const FileDescriptor opened(file_, O_WRONLY | O_APPEND | O_CREAT);
}

} // namespace statelens
