#include "answers/written_state.h"

#include "support/strings.h"
#include <algorithm>

namespace statelens {
namespace {

std::optional<Fact> factIn(const World& world, std::string_view phrase) {
    const ParsedState parsed = world.parseState(phrase);
    return parsed.facts.size() == 1 ? std::optional(parsed.facts.front()) : std::nullopt;
}

/// Without "- ", "* ", "• " or "3. " at its start.
std::string_view withoutListMark(std::string_view phrase) {
    const std::string_view mark = phrase.substr(0, phrase.find(' '));
    const bool isNumber = mark.size() > 1 && mark.find_first_not_of("0123456789") == mark.size() - 1 &&
                          (mark.ends_with('.') || mark.ends_with(')'));
    return isNumber || mark == "-" || mark == "*" || mark == "•" ? trim(phrase.substr(mark.size())) : phrase;
}

/// Without what chat models put round a fact: a list mark, emphasis, "and", quotation marks and a full stop.
std::string undecorated(std::string_view phrase) {
    const std::string unmarked = simplified(replaced(replaced(withoutListMark(phrase), "**", ""), "`", ""));
    std::string_view rest = withoutFinalPunctuation(unmarked);
    rest.remove_prefix(asciiLower(rest).starts_with("and ") ? 4 : 0);
    // A phrase with more quotation marks than two is in the wording that needs them.
    if (std::ranges::count(rest, '"') <= 2 && (rest.starts_with('"') || std::ranges::count(rest, '"') == 1)) {
        return std::string(withoutFinalPunctuation(replaced(rest, "\"", "")));
    }
    return std::string(rest);
}

std::optional<Fact> factLooselyIn(const World& world, std::string_view phrase) {
    const std::string plain = undecorated(phrase);
    // A model that answers in a chat often repeats the question's label, as in "Facts: the …".
    const std::size_t label = asciiLower(plain).find(": the ");
    for (const std::string& whole :
         {plain.substr(label < plain.find(" is ") && label != std::string::npos ? label + 2 : 0), plain}) {
        const std::string body = asciiLower(whole).starts_with("the ") ? whole.substr(4) : whole;
        for (const std::string& variant : {whole, "the " + body, "The " + body, "the " + asciiLower(body),
                                           "The " + asciiLower(body), asciiLower(body)}) {
            if (std::optional<Fact> fact = factIn(world, variant)) {
                return fact;
            }
        }
    }
    return std::nullopt;
}

/// Where the next "the" after a full stop, a comma or an "and" begins; or npos.
std::size_t nextClause(const std::string& lower, std::size_t from) {
    for (std::size_t place = lower.find("the ", from + 1); place != std::string::npos;
         place = lower.find("the ", place + 1)) {
        const std::size_t start = lower.find_last_not_of("\"*`", place - 1) + 1;
        const std::string_view before = std::string_view(lower).substr(0, start);
        if (start > from && (before.ends_with(". ") || before.ends_with(", ") || before.ends_with(" and "))) {
            return start;
        }
    }
    return std::string::npos;
}

std::string_view withoutFinalAnd(std::string_view clause) {
    return trim(clause.substr(0, clause.size() - (clause.ends_with(" and ") ? 4 : 0)));
}

/// Facts that are written as running text, one after another. It is parted only where both sides are facts.
std::vector<std::string_view> clausesOf(const World& world, std::string_view text) {
    constexpr std::size_t longestFact = 1000;
    const std::string lower = asciiLower(text);
    std::vector<std::string_view> clauses;
    std::size_t begin = 0;
    for (std::size_t cut = nextClause(lower, 0); cut != std::string::npos && cut - begin < longestFact;) {
        const std::size_t end = nextClause(lower, cut);
        const std::string_view clause = withoutFinalAnd(text.substr(begin, cut - begin));
        if (factLooselyIn(world, clause) && factLooselyIn(world, withoutFinalAnd(text.substr(cut, end - cut)))) {
            clauses.push_back(clause);
            begin = cut;
        }
        cut = end;
    }
    clauses.push_back(text.substr(begin));
    return clauses;
}

std::vector<std::string_view> phrasesIn(const World& world, std::string_view text, Matching matching) {
    std::vector<std::string_view> phrases;
    for (const std::string_view piece : split(text, world.phraseDelimiter())) {
        if (matching == Matching::Exact) {
            phrases.push_back(trim(piece));
            continue;
        }
        for (const std::string_view line : split(piece, "\n")) {
            // A line such as "Facts:" only announces the answer.
            if (!trim(replaced(line, "*", "")).ends_with(':')) {
                std::ranges::copy(clausesOf(world, trim(line)), std::back_inserter(phrases));
            }
        }
    }
    std::erase(phrases, "");
    return phrases;
}

} // namespace

WrittenState readWrittenState(const World& world, std::string text, Matching matching) {
    const bool isLoose = matching == Matching::Loose;
    WrittenState state{std::move(text)};
    for (const std::string_view phrase : phrasesIn(world, state.text, matching)) {
        const std::optional<Fact> fact = isLoose ? factLooselyIn(world, phrase) : factIn(world, phrase);
        state.phrases.push_back({std::string(phrase), fact});
        if (fact) {
            state.parsed.facts.push_back(*fact);
        } else {
            ++state.parsed.unparsablePhrases;
        }
    }
    state.parsed.facts = world.canonical(state.parsed.facts);
    return state;
}

WrittenState readAnswer(const World& world, std::string text, Matching matching) {
    if ((matching == Matching::Loose ? looseForm(text) : std::string(trim(text))) == noFacts) {
        return {std::move(text)};
    }
    WrittenState state = readWrittenState(world, std::move(text), matching);
    if (state.phrases.empty()) {
        state.parsed.unparsablePhrases = 1;
    }
    return state;
}

} // namespace statelens
