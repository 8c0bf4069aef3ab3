#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

/// Bytes that are not UTF-8 become U+FFFD. Everything else in this file takes valid UTF-8.
std::string validUtf8(std::string_view bytes);

/// Unicode's normal form C, in which a letter and its accents are one character where possible.
std::string toNfc(std::string_view text);

/// Without differences of case, or between forms such as a space and a no-break space.
std::string caseFolded(std::string_view text);

std::string_view firstCharacter(std::string_view text);
std::string_view lastCharacter(std::string_view text);

/// Unicode's White_Space, to stand inside a pattern's brackets. PCRE2's own \s also takes U+180E.
inline constexpr std::string_view whiteSpaceClass = R"(\t-\r\x{85}\p{Z})";

/// A regular expression with Unicode classes. It may be used from several threads.
class Pattern {
public:
    explicit Pattern(const std::string& expression);

    /// The matches, none of them empty, from left to right. They point into the text.
    std::vector<std::string_view> findAll(std::string_view text) const;
    bool occursIn(std::string_view text) const { return !findAll(text).empty(); }
    bool canMatchNothing() const;

private:
    std::shared_ptr<void> code_;
};

} // namespace statelens
