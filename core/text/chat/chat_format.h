#pragma once

#include "text/chat/template_syntax.h"
#include "text/tokenizer.h"

#include <optional>

namespace statelens {

struct ChatMessage {
    std::string role; ///< "user" or "assistant"
    std::string content;
};

/// As a server and a template take them.
Json toJson(const std::vector<ChatMessage>& messages);

/// The way in which an instruction-tuned model was shown conversations, as Transformers' apply_chat_template() has it.
/// A model that can think before it answers is told not to.
class ChatFormat {
public:
    /// Nothing if the tokenizer in the folder has no template. Throws an Error that says why if it cannot be followed.
    static std::optional<ChatFormat> of(const std::filesystem::path& folder);

    /// Up to where the assistant goes on.
    std::string textOf(const std::vector<ChatMessage>& messages) const;
    /// Of that text. A special token that is written inside a message stays text.
    TokenIds tokensOf(std::vector<ChatMessage> messages, const Tokenizer& tokenizer) const;
    /// What ends the assistant's message.
    TokenId closing(const Tokenizer& tokenizer) const;

private:
    ChatFormat(jinja::Template statements, Json variables)
        : statements_(std::move(statements)), variables_(std::move(variables)) {}

    jinja::Template statements_;
    Json variables_;
};

} // namespace statelens
