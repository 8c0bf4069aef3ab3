#include "answers/written_state.h"

#include "support/strings.h"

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

std::optional<Fact> factLooselyIn(const World& world, std::string_view phrase) {
    const std::string plain = simplified(withoutFinalPunctuation(withoutListMark(phrase)));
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

} // namespace

WrittenState readWrittenState(const World& world, std::string text, Matching matching) {
    const bool isLoose = matching == Matching::Loose;
    const std::string delimited = isLoose ? replaced(text, "\n", world.phraseDelimiter()) : text;
    WrittenState state{std::move(text)};
    for (const std::string_view piece : split(delimited, world.phraseDelimiter())) {
        const std::string_view phrase = trim(piece);
        if (phrase.empty()) {
            continue;
        }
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
