#include "worlds/boxes/boxes_world.h"

#include "support/error.h"
#include "worlds/boxes/boxes_generator.h"
#include "worlds/boxes/boxes_simulator.h"
#include "worlds/boxes/operations.h"

#include <algorithm>
#include <cmath>

namespace statelens::boxes {
namespace {

/// A thing is there once for each clause that has it.
std::multiset<std::string> thingsNamedWith(std::size_t box, const Transcript& transcript, std::size_t step) {
    const State* opening = transcript.steps.front().state(goldLayer);
    std::multiset<std::string> named;
    named.merge(shelfOf(opening != nullptr ? factsAbout(*opening, boxName(box)) : State())[box]);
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
    const std::multiset<std::string> named = thingsNamedWith(shelf.begin()->first, transcript, step);
    if (named.empty() || gold.size() > usualCapacity) {
        return gold.empty() ? 1 : 0;
    }
    // The draws must all fall within the box's things and miss none, which inclusion and exclusion over its subsets
    // gives.
    std::vector<std::pair<double, double>> subsets{
        {gold.size() % 2 == 0 ? 1 : -1, 0}}; // a sign, and the share of mentions
    for (const std::string& thing : gold) {
        const double share = static_cast<double>(named.count(thing)) / static_cast<double>(named.size());
        for (const auto& [sign, without] : std::vector(subsets)) {
            subsets.emplace_back(-sign, without + share);
        }
    }
    double chance = 0;
    for (std::size_t draws = gold.size(); draws <= usualCapacity; ++draws) {
        for (const auto& [sign, share] : subsets) {
            chance += sign * std::pow(share, draws) / (usualCapacity + 1);
        }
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
