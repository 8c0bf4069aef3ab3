#include "worlds/slot_world.h"

#include "support/error.h"
#include "worlds/scone_contexts.h"

#include <algorithm>
#include <set>

namespace statelens {

SlotWorld SlotWorld::scene() {
    // Scene's letters are Alchemy's, but its b is blue.
    const std::vector<std::string> colours{"blue", "green", "orange", "purple", "red", "yellow"};
    std::vector<std::string> people;
    for (const std::string& shirt : colours) {
        people.push_back(shirt + " shirt and no hat");
        for (const std::string& hat : colours) {
            people.push_back(concat(shirt, " shirt and ", hat, " hat"));
        }
    }
    return {"scene", 10, people};
}

SlotWorld SlotWorld::tangrams() {
    return {"tangrams", 5, {"shape 0", "shape 1", "shape 2", "shape 3", "shape 4"}};
}

Fact SlotWorld::factOf(std::size_t position, std::string contents) {
    return {"position " + std::to_string(position + 1), "contents", std::move(contents)};
}

SlotWorld::SlotWorld(std::string name, std::size_t positions, const std::vector<std::string>& contents)
    : World(std::move(name)) {
    for (std::size_t position = 0; position < positions; ++position) {
        EntityCandidates& entity = candidates_.emplace_back(EntityCandidates{factOf(position, "").entity});
        const auto add = [&](const std::string& verb, const std::string& value) {
            const std::string phrase = concat(entity.entity, verb, value);
            entity.candidates.push_back({phrase, {factOf(position, value)}});
            wordings_[factOf(position, value)] = {position, phrase};
            facts_[phrase] = factOf(position, value);
        };
        add(" is ", "empty");
        for (const std::string& value : contents) {
            add(" has ", value);
        }
    }
}

std::vector<std::size_t> SlotWorld::contextSteps(const Transcript& transcript) const {
    return sconeContextSteps(transcript);
}

std::string SlotWorld::textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const {
    return sconeText(transcript, first, last);
}

std::vector<std::string> SlotWorld::statePhrases(const State& state) const {
    std::vector<std::string> phrases;
    for (const Fact& fact : canonical(state)) {
        phrases.push_back(wordings_.at(fact).second);
    }
    return phrases;
}

ParsedState SlotWorld::parseState(std::string_view text) const {
    ParsedState parsed;
    for (const std::string_view phrase : split(text, phraseDelimiter())) {
        if (const auto found = facts_.find(trim(phrase)); found != facts_.end()) {
            parsed.facts.push_back(found->second);
        } else if (!trim(phrase).empty()) {
            ++parsed.unparsablePhrases;
        }
    }
    parsed.facts = canonical(parsed.facts);
    return parsed;
}

State SlotWorld::canonical(const State& state) const {
    State facts = asSortedSet(state);
    std::erase_if(facts, [&](const Fact& fact) { return !wordings_.contains(fact); });
    std::ranges::stable_sort(facts, {}, [&](const Fact& fact) { return wordings_.at(fact).first; });
    return facts;
}

void SlotWorld::checkState(const State& state) const {
    std::set<std::string_view> given;
    for (const Fact& fact : state) {
        if (!wordings_.contains(fact)) {
            throw Error(concat("[\"", fact.entity, "\", \"", fact.attribute, "\", \"", fact.value, "\"] is not a ",
                               name(), " fact such as [\"position 1\", \"contents\", \"",
                               candidates_[0].candidates.back().facts[0].value, "\"]"));
        }
        if (!given.insert(fact.entity).second) {
            throw Error(fact.entity + " is given twice");
        }
    }
}

bool SlotWorld::isEmpty(const State& entityFacts) const {
    return std::ranges::all_of(entityFacts, [](const Fact& fact) { return fact.value == "empty"; });
}

} // namespace statelens
