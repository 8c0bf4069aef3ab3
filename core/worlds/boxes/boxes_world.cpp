#include "worlds/boxes/boxes_world.h"

#include "support/error.h"
#include "worlds/boxes/boxes_generator.h"
#include "worlds/boxes/boxes_simulator.h"
#include "worlds/boxes/operations.h"

#include <algorithm>

namespace statelens::boxes {
namespace {

Things thingsNamedWith(std::size_t box, const Transcript& transcript, std::size_t step) {
    const State* opening = transcript.steps.front().state(goldLayer);
    Things named = shelfOf(opening != nullptr ? factsAbout(*opening, boxName(box)) : State())[box];
    for (const Step& earlier : std::span(transcript.steps).subspan(1, step)) {
        if (std::optional<Operation> operation = operationIn(earlier.text);
            operation && (operation->from == box || operation->to == box)) {
            named.merge(operation->things);
        }
    }
    return named;
}

} // namespace

BoxesWorld::BoxesWorld() : GenericWorld(boxes::domainName, currentEdition) {
    simulator_ = std::make_unique<BoxesSimulator>();
    generator_ = std::make_unique<BoxesGenerator>();
}

State BoxesWorld::canonical(const State& state) const {
    return stateOf(shelfOf(state));
}

void BoxesWorld::checkState(const State& state) const {
    for (const Fact& fact : state) {
        if (shelfOf({fact}).empty()) {
            throw Error(concat("[\"", fact.entity, "\", \"", fact.attribute, "\", \"", fact.value,
                               R"("] is not a fact of Boxes, such as ["Box 0", "contents", "oar, pen"] or "empty")"));
        }
    }
}

bool BoxesWorld::isEmpty(const State& entityFacts) const {
    return std::ranges::all_of(shelfOf(entityFacts), [](const auto& box) { return box.second.empty(); });
}

std::optional<double> BoxesWorld::chanceOfGuessing(const Transcript& transcript, std::size_t step,
                                                   const State& entityFacts) const {
    const Shelf shelf = shelfOf(entityFacts);
    if (shelf.empty()) {
        return 0;
    }
    const Things& gold = shelf.begin()->second;
    const Things named = thingsNamedWith(shelf.begin()->first, transcript, step);
    const std::size_t most = std::min(usualCapacity, named.size());
    if (gold.size() > most || !std::ranges::includes(named, gold)) {
        return 0;
    }
    // The number of things is uniform, and then so is the set among those of that size.
    double chance = 1 / static_cast<double>(most + 1);
    for (std::size_t drawn = 0; drawn < gold.size(); ++drawn) {
        chance *= static_cast<double>(gold.size() - drawn) / static_cast<double>(named.size() - drawn);
    }
    return chance;
}

std::string BoxesWorld::phraseOf(const Fact& fact) const {
    const Shelf shelf = shelfOf({fact});
    return shelf.empty() ? GenericWorld::phraseOf(fact) : boxes::phraseOf(shelf.begin()->first, shelf.begin()->second);
}

std::optional<Fact> BoxesWorld::parsePhrase(std::string_view phrase) const {
    return factInPhrase(phrase);
}

} // namespace statelens::boxes
