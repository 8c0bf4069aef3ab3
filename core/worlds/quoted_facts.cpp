#include "worlds/quoted_facts.h"

#include "support/strings.h"

namespace statelens {
namespace {

/// A quotation mark would end the part, and a semicolon the phrase. T5 has no token for a backslash, so they are
/// written as in a web address.
std::string escapedPart(const std::string& part) {
    return replaced(replaced(replaced(part, "%", "%25"), "\"", "%22"), ";", "%3B");
}

std::string unescapedPart(std::string_view part) {
    return replaced(replaced(replaced(part, "%3B", ";"), "%22", "\""), "%25", "%");
}

} // namespace

std::string quotedPhraseOf(const Fact& fact) {
    return '"' + escapedPart(fact.entity) + "\" has \"" + escapedPart(fact.attribute) + "\" as \"" +
           escapedPart(fact.value) + '"';
}

std::optional<Fact> parseQuotedPhrase(std::string_view phrase) {
    const std::vector<std::string_view> parts = split(phrase, "\"");
    if (parts.size() != 7 || !parts[0].empty() || parts[2] != " has " || parts[4] != " as " || !parts[6].empty()) {
        return std::nullopt;
    }
    return Fact{unescapedPart(parts[1]), unescapedPart(parts[3]), unescapedPart(parts[5])};
}

} // namespace statelens
