#pragma once

#include "text/tokenizer_part.h"
#include "text/unicode.h"

#include <optional>

namespace statelens {

/// What a Split or a Replace of tokenizer.json looks for: a string or a regular expression.
class TextSearch {
public:
    /// From the part's "pattern". Its expressions are Oniguruma's, and what PCRE2 would read otherwise is refused.
    explicit TextSearch(const TokenizerPart& part);
    explicit TextSearch(std::string literal) : literal_(std::move(literal)) {}
    explicit TextSearch(Pattern pattern) : pattern_(std::move(pattern)) {}

    /// The matches, none of them empty, from left to right. They point into the text.
    std::vector<std::string_view> findAll(std::string_view text) const;
    std::string replaceAll(std::string_view text, std::string_view replacement) const;

private:
    std::string literal_;
    std::optional<Pattern> pattern_;
};

} // namespace statelens
