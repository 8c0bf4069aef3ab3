#include "support/strings.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace statelens {
namespace {

constexpr std::string_view blanks = " \t\r\n";

} // namespace

std::string_view trim(std::string_view text) {

    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> pieces;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        pieces.push_back(text.substr(0, end));
        text.remove_prefix(end + separator.size());
    }
    pieces.push_back(text);
    return pieces;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (i > 0) {
            joined += separator;
        }
        joined += parts[i];
    }
    return joined;
}

std::string asciiLower(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? char(c + 32) : c; });
    return lower;
}

std::vector<std::string> wordsOf(std::string_view text) {
    std::vector<std::string> words;
    for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
        words.emplace_back(text.substr(0, text.find_first_of(blanks)));
    }
    return words;
}

std::string simplified(std::string_view text) {
    return join(wordsOf(text), " ");
}

std::string replaced(std::string_view text, std::string_view part, std::string_view replacement) {
    const auto pieces = split(text, part);
    return join({pieces.begin(), pieces.end()}, replacement);
}

std::size_t findWords(std::string_view text, std::string_view name) {
    const auto isEdge = [&](std::size_t index) {
        return index >= text.size() || !std::isalnum(text[index], std::locale::classic());
    };
    auto place = text.find(name);
    while (place != std::string_view::npos && !(isEdge(place - 1) && isEdge(place + name.size()))) {
        place = text.find(name, place + 1);
    }
    return place;
}

std::string formatFixed(double value, int decimals) {
    return concat(std::fixed, std::setprecision(decimals), value);
}

std::string formatPercent(double share) {
    return formatFixed(100 * share, 1) + "%";
}

std::string formatDuration(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 60) {
        return concat(whole, " s");
    }
    if (whole < 3600) {
        return concat(whole / 60, " min ", std::setfill('0'), std::setw(2), whole % 60, " s");
    }
    return concat(whole / 3600, " h ", std::setfill('0'), std::setw(2), whole % 3600 / 60, " min");
}

std::string formatBytes(std::uint64_t bytes) {
    const auto size = static_cast<double>(bytes);
    if (size >= 1e9) {
        return formatFixed(size / 1e9, 1) + " GB";
    }
    return size >= 1e6 ? formatFixed(size / 1e6, 0) + " MB" : formatFixed(size / 1e3, 0) + " kB";
}

} // namespace statelens
