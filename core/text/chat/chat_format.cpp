#include "text/chat/chat_format.h"

#include "support/files.h"
#include "text/chat/template_rendering.h"
#include <algorithm>
#include <utility>

namespace statelens {
namespace {

/// A character for private use, which no template treats in a way of its own.
const std::string placeOfMessage = "\uF8FE";

std::vector<ChatMessage> trialConversation() {
    return {{"user", "One"}, {"assistant", placeOfMessage}, {"user", "Two"}};
}

Json objectIn(const std::filesystem::path& file) {
    return std::filesystem::exists(file) ? readJsonFile(file) : Json::object();
}

std::string templateIn(const std::filesystem::path& folder, const Json& config) {
    if (const std::filesystem::path file = folder / "chat_template.jinja"; std::filesystem::exists(file)) {
        return readFile(file);
    }
    const Json stored = config.value("chat_template", Json());
    if (!stored.is_array()) {
        return plainText(stored);
    }
    for (const Json& named : stored) {
        if (named.is_object() && named.value("name", Json()) == "default") {
            return plainText(named.value("template", Json()));
        }
    }
    throw Error("it has several templates, and none is the default");
}

} // namespace

Json toJson(const std::vector<ChatMessage>& messages) {
    Json list = Json::array();
    for (const ChatMessage& message : messages) {
        list.push_back({{"role", message.role}, {"content", message.content}});
    }
    return list;
}

std::optional<ChatFormat> ChatFormat::of(const std::filesystem::path& folder) {
    const Json config = objectIn(folder / "tokenizer_config.json");
    const std::string source = templateIn(folder, config);
    if (source.empty()) {
        return std::nullopt;
    }
    Json variables{
        {"add_generation_prompt", true}, {"enable_thinking", false}, {"tools", nullptr}, {"documents", nullptr}};
    for (const Json& names : {objectIn(folder / "special_tokens_map.json"), config}) {
        for (const auto& item : names.items()) {
            const Json token = item.value().is_object() ? item.value().value("content", Json()) : item.value();
            if (item.key().ends_with("_token") && token.is_string()) {
                variables[item.key()] = token;
            }
        }
    }
    ChatFormat format(jinja::parseTemplate(source), std::move(variables));
    if (!contains(format.textOf(trialConversation()), placeOfMessage)) {
        throw Error("it leaves out the assistant's earlier messages");
    }
    return format;
}

std::string ChatFormat::textOf(const std::vector<ChatMessage>& messages) const {
    Json variables = variables_;
    variables["messages"] = toJson(messages);
    return jinja::render(statements_, std::move(variables));
}

TokenIds ChatFormat::tokensOf(std::vector<ChatMessage> messages, const Tokenizer& tokenizer) const {
    std::vector<std::string> keptApart;
    for (ChatMessage& message : messages) {
        if (contains(message.content, placeOfMessage) ||
            tokenizer.encodeBare(message.content) != tokenizer.encodePlain(message.content)) {
            keptApart.push_back(std::exchange(message.content, placeOfMessage));
        }
    }
    const std::string text = textOf(messages);
    TokenIds ids;
    std::size_t index = 0;
    for (const std::string_view between : split(text, placeOfMessage)) {
        std::ranges::copy(tokenizer.encodeBare(between), std::back_inserter(ids));
        if (index < keptApart.size()) {
            std::ranges::copy(tokenizer.encodeContinuation(keptApart[index++]), std::back_inserter(ids));
        }
    }
    return ids;
}

TokenId ChatFormat::closing(const Tokenizer& tokenizer) const {
    const std::string text = textOf(trialConversation());
    return tokenizer.encodeBare(text.substr(text.find(placeOfMessage) + placeOfMessage.size())).at(0);
}

} // namespace statelens
