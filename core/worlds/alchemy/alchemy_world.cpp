#include "worlds/alchemy/alchemy_world.h"

#include "support/error.h"
#include "worlds/alchemy/alchemy_parts.h"
#include "worlds/alchemy/wording.h"
#include "worlds/scone_contexts.h"

#include <algorithm>
#include <set>

namespace statelens {
using namespace alchemy;
namespace {

/// Every multiset of colours that fits a beaker, smallest first.
std::vector<Beaker> allContents() {
    std::vector<Beaker> contents(1);
    for (std::size_t index = 0; contents[index].size() < beakerCapacity; ++index) {
        for (const Colour colour : allColours) {
            if (Beaker units = contents[index]; units.empty() || colour >= units.back()) {
                units.push_back(colour);
                contents.push_back(std::move(units));
            }
        }
    }
    return contents;
}

std::set<PlacedBeaker> canonicalBeakers(const State& state) {
    std::set<PlacedBeaker> beakers;
    for (const Fact& fact : state) {
        if (auto beaker = beakerOf(fact)) {
            std::ranges::sort(beaker->units);
            beakers.insert(std::move(*beaker));
        }
    }
    return beakers;
}

} // namespace

AlchemyWorld::AlchemyWorld() : World(std::string(alchemy::domainName)) {
    simulator_ = std::make_unique<AlchemySimulator>(parser_);
    generator_ = std::make_unique<AlchemyGenerator>();
    augmenter_ = std::make_unique<AlchemyAugmenter>(parser_);
    const std::vector<Beaker> contents = allContents();
    for (std::size_t position = 0; position < beakerCount; ++position) {
        candidates_.push_back({.entity = factOf(position, {}).entity});
        for (const Beaker& units : contents) {
            candidates_.back().candidates.push_back({phraseOf(position, units), {factOf(position, units)}});
        }
    }
}

std::vector<std::size_t> AlchemyWorld::contextSteps(const Transcript& transcript) const {
    return sconeContextSteps(transcript);
}

std::string AlchemyWorld::textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const {
    return sconeText(transcript, first, last);
}

std::vector<std::string> AlchemyWorld::statePhrases(const State& state) const {
    std::vector<std::string> phrases;
    for (const PlacedBeaker& beaker : canonicalBeakers(state)) {
        phrases.push_back(phraseOf(beaker.position, beaker.units));
    }
    return phrases;
}

ParsedState AlchemyWorld::parseState(std::string_view text) const {
    ParsedState parsed;
    for (const std::string_view phrase : split(text, phraseDelimiter())) {
        if (const auto beaker = parsePhrase(phrase)) {
            parsed.facts.push_back(factOf(beaker->position, beaker->units));
        } else if (!trim(phrase).empty()) {
            ++parsed.unparsablePhrases;
        }
    }
    parsed.facts = canonical(parsed.facts);
    return parsed;
}

State AlchemyWorld::canonical(const State& state) const {
    State facts;
    for (const PlacedBeaker& beaker : canonicalBeakers(state)) {
        facts.push_back(factOf(beaker.position, beaker.units));
    }
    return facts;
}

void AlchemyWorld::checkState(const State& state) const {
    std::array<bool, beakerCount> given{};
    for (const Fact& fact : state) {
        const auto beaker = beakerOf(fact);
        if (!beaker) {
            throw Error(concat("[\"", fact.entity, "\", \"", fact.attribute, "\", \"", fact.value,
                               "\"] is not an Alchemy fact, which has \"beaker 1\" to \"beaker 7\", \"contents\", and "
                               "\"empty\" or up to 4 of brown, green, orange, purple, red and yellow"));
        }
        if (std::exchange(given.at(beaker->position), true)) {
            throw Error(fact.entity + " is given twice");
        }
    }
}

bool AlchemyWorld::isEmpty(const State& entityFacts) const {
    return std::ranges::all_of(canonicalBeakers(entityFacts),
                               [](const PlacedBeaker& beaker) { return beaker.units.empty(); });
}

std::vector<TextSpan> AlchemyWorld::mentions(const Transcript& transcript, std::size_t step,
                                             const std::string& entity) const {
    std::vector<TextSpan> named = World::mentions(transcript, step, entity);
    if (step == 0) {
        return named;
    }
    // "The second beaker" can mean the second red one, and "it" names none, so it is the change that tells.
    const State* before = transcript.steps[step - 1].state(goldLayer);
    const State* after = transcript.steps[step].state(goldLayer);
    if (before == nullptr || after == nullptr) {
        return named;
    }
    if (factsAbout(*before, entity) == factsAbout(*after, entity)) {
        return {};
    }
    return named.empty() ? std::vector<TextSpan>{{0, transcript.steps[step].text.size()}} : named;
}

} // namespace statelens
