#pragma once

#include <cstdint>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

/// The parts, streamed one after another.
template <typename... Parts>
std::string concat(const Parts&... parts) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    (stream << ... << parts);
    return stream.str();
}

std::string_view trim(std::string_view text);
/// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string asciiLower(std::string_view text);
/// The pieces between runs of blanks and line ends.
std::vector<std::string> wordsOf(std::string_view text);
/// Those words, with one space between them.
std::string simplified(std::string_view text);
std::string replaced(std::string_view text, std::string_view part, std::string_view replacement);
inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}
/// Where `name` stands in `text` as whole words, or npos.
std::size_t findWords(std::string_view text, std::string_view name);

std::string formatFixed(double value, int decimals);
/// "62.7%" for 0.627.
std::string formatPercent(double share);
/// "45 s", "3 min 20 s" or "2 h 05 min".
std::string formatDuration(double seconds);
/// "558 MB", in powers of 1,000.
std::string formatBytes(std::uint64_t bytes);

} // namespace statelens
