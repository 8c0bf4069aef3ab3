#include "worlds/generic_world.h"

#include "support/strings.h"
#include "worlds/quoted_facts.h"

#include <algorithm>

namespace statelens {

std::string GenericWorld::phraseOf(const Fact& fact) const {
    return "the " + fact.attribute + " of " + fact.entity + " is " + fact.value;
}

std::optional<Fact> GenericWorld::parsePhrase(std::string_view phrase) const {
    // The attribute ends at the first " of ", and the entity at the next " is ".
    const std::string text = std::string(phrase) + ' ';
    const auto of = text.find(" of ", 4);
    const auto is = of == std::string::npos ? of : text.find(" is ", of + 4);
    if (!text.starts_with("the ") || is == std::string::npos) {
        return std::nullopt;
    }
    const auto part = [&](std::size_t begin, std::size_t end) {
        return std::string(trim(std::string_view(text).substr(begin, end - begin)));
    };
    return Fact{part(of + 4, is), part(4, of), part(is + 4, text.size())};
}

std::string GenericWorld::safePhraseOf(const Fact& fact) const {
    std::string phrase = phraseOf(fact);
    std::ranges::replace(phrase, ';', ',');
    phrase = trim(phrase);
    return edition_ == Edition::First || parsePhrase(phrase) == fact ? phrase : quotedPhraseOf(fact);
}

std::vector<std::size_t> GenericWorld::contextSteps(const Transcript& transcript) const {
    std::vector<std::size_t> steps;
    if (transcript.breakpoint || transcript.isRepeat) {
        return steps;
    }
    for (std::size_t step = 0; step < transcript.steps.size(); ++step) {
        if (step + 1 < transcript.steps.size() || !transcript.steps[step].states.empty()) {
            steps.push_back(step);
        }
    }
    return steps;
}

std::string GenericWorld::textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const {
    std::string text = transcript.steps.at(first).text;
    for (std::size_t next = first + 1; next <= last; ++next) {
        text.append(" ").append(transcript.steps.at(next).text);
    }
    return text;
}

std::vector<std::string> GenericWorld::statePhrases(const State& state) const {
    std::vector<std::string> phrases;
    for (const Fact& fact : canonical(state)) {
        phrases.push_back(safePhraseOf(fact));
    }
    return phrases;
}

ParsedState GenericWorld::parseState(std::string_view text) const {
    ParsedState parsed;
    for (const std::string_view phrase : split(text, phraseDelimiter())) {
        if (auto fact = parsePhrase(trim(phrase))) {
            parsed.facts.push_back(std::move(*fact));
        } else if (auto quoted = parseQuotedPhrase(trim(phrase))) {
            parsed.facts.push_back(std::move(*quoted));
        } else if (!trim(phrase).empty()) {
            ++parsed.unparsablePhrases;
        }
    }
    parsed.facts = asSortedSet(std::move(parsed.facts));
    return parsed;
}

State GenericWorld::canonical(const State& state) const {
    if (edition_ != Edition::First) {
        return asSortedSet(state);
    }
    // Plain words do not show where an attribute such as "number of legs" ends, so facts compare as they read back.
    State facts;
    for (const Fact& fact : state) {
        facts.push_back(parsePhrase(safePhraseOf(fact)).value_or(fact));
    }
    return asSortedSet(std::move(facts));
}

} // namespace statelens
