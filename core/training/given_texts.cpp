#include "training/given_texts.h"

namespace statelens {
namespace {

TokenIds requireWhole(TokenIds ids, std::size_t before, const Model& model, const std::string& what) {
    if (before + ids.size() > model.maxLength()) {
        throw Error(concat(what, " has ", before + ids.size(), " tokens, and the model takes ", model.maxLength()));
    }
    return ids;
}

} // namespace

TokenIds contextTokens(const LanguageModel& language, const std::string& text) {
    TokenIds ids = language.codec.tokenizer().encode(text);
    if (ids.empty()) {
        throw Error("the context has no tokens, and a decoder-only model needs one to go on from");
    }
    return requireWhole(std::move(ids), 0, language.model, "the context");
}

TokenIds candidateTokens(const LanguageModel& language, const TokenIds& context, const std::string& text) {
    const Tokenizer& tokenizer = language.codec.tokenizer();
    if (language.model.isDecoderOnly()) {
        return requireWhole(tokenizer.encodeBare(text), context.size(), language.model, "a candidate with its context");
    }
    return requireWhole(tokenizer.encode(text), 0, language.model, "a candidate");
}

} // namespace statelens
