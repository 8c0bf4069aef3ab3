#include "worlds/alchemy/alchemy_world.h"

#include "support/error.h"
#include "worlds/alchemy/generator.h"
#include "worlds/alchemy/judge.h"
#include "worlds/alchemy/recombination.h"
#include "worlds/alchemy/variation.h"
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

AlchemyWorld::AlchemyWorld() {
    const std::vector<Beaker> contents = allContents();
    for (std::size_t position = 0; position < beakerCount; ++position) {
        candidates_.push_back({.entity = factOf(position, {}).entity});
        for (const Beaker& units : contents) {
            candidates_.back().candidates.push_back({phraseOf(position, units), {factOf(position, units)}});
        }
    }
}

std::string AlchemyWorld::name() const {
    return std::string(domainName);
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

Judgement AlchemyWorld::judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                              Strictness /*strictness*/) const {
    return judgeSentence(transcript, step, sentence, parser_);
}

std::vector<std::string> AlchemyWorld::validSentences(const Transcript& transcript, std::size_t step) const {
    std::vector<std::string> sentences;
    // Two different actions never end in the same state.
    if (const auto scene = sceneAfter(transcript, step, parser_)) {
        std::ranges::transform(possibleActions(scene->bench), std::back_inserter(sentences), plainSentence);
    }
    return sentences;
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

std::vector<FaultKind> AlchemyWorld::faultKinds() const {
    return {
        {"overflow", {"would overflow"}},
        {"empty beaker", {" is empty"}},
        {"nothing to mix", {"mixing ", "a mixture"}},
        {"wrong amount", {"holds only", "has only", "whole number", "take nothing", "amount", "no such beaker holds"}},
        {"wrong colour", {"no beaker holds", "does not hold", "lies under", " chemical"}},
        {"no such beaker", {"no beaker", "two different beakers", "into itself"}},
        {"no such step", {"earlier instruction", "has not happened"}}};
}

void AlchemyWorld::replay(Transcript& transcript, std::size_t first) const {
    for (std::size_t step = first; step < transcript.steps.size(); ++step) {
        const std::string& text = transcript.steps[step].text;
        const auto opening = step == 0 ? parseBench(text) : std::nullopt;
        const auto state = step > 0  ? judge(transcript, step - 1, text, Strictness::Forgiving).state
                           : opening ? std::optional(stateOf(*opening))
                                     : std::nullopt;
        if (!state) {
            return;
        }
        transcript.steps[step].states[goldLayer] = *state;
    }
}

Transcript AlchemyWorld::generate(Random& random) const {
    return generateTranscript(random);
}

Transcript AlchemyWorld::vary(const Transcript& transcript, Random& random) const {
    return varied(transcript, parser_.lexicon(), random);
}

Recombiner AlchemyWorld::recombiner(const Corpus& corpus, std::span<const Example> contexts) const {
    return recombinerOf(corpus, contexts, parser_);
}

} // namespace statelens
