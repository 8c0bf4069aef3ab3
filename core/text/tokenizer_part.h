#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

/// Throws an Error for anything else, since converting a huge or fractional number would give an arbitrary one.
std::int32_t wholeNumberIn(const nlohmann::json& number);

/// One object of tokenizer.json, such as a normalizer. It refers to the JSON, which must outlive it.
class TokenizerPart {
public:
    /// `kind` is what messages call it, such as "normalizer". `untypedAs` stands in where older files state no type.
    TokenizerPart(std::string_view kind, const nlohmann::json& object, const std::string& untypedAs = "");

    /// The parts in the order in which they apply: none for null, and for a Sequence those listed under `listKey`.
    static std::vector<TokenizerPart> stepsOf(std::string_view kind, const nlohmann::json& object, const char* listKey);

    const std::string& type() const { return type_; }
    /// An option that is left out is null.
    const nlohmann::json& operator[](const char* option) const;
    bool flag(const char* option, bool fallback) const;
    std::string text(const char* option) const;

    /// An option that we do not know could change the ids, so it is refused unless it is null.
    void allowOnly(std::initializer_list<std::string_view> options) const;
    [[noreturn]] void refuse() const;
    [[noreturn]] void refuseOption(const char* option) const;

private:
    std::string kind_;
    std::string type_;
    const nlohmann::json* object_;
};

} // namespace statelens
