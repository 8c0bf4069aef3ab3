#include "worlds/boxes/operations.h"

#include "support/strings.h"

#include <algorithm>

namespace statelens::boxes {
namespace {

/// Takes " to box 3" or the like off the end of the words, and gives that box.
std::optional<std::size_t> takeBox(std::string& words, std::initializer_list<std::string_view> prepositions) {
    const std::size_t place = words.rfind(" box ");
    const std::optional<std::size_t> box = place != std::string::npos ? boxNamed(words.substr(place)) : std::nullopt;
    for (const std::string_view preposition : prepositions) {
        if (box && words.substr(0, place).ends_with(preposition)) {
            words.erase(place - preposition.size());
            return box;
        }
    }
    return std::nullopt;
}

} // namespace

std::string sentenceOf(const Operation& operation) {
    const std::string things = listOf(operation.things);
    if (operation.from && operation.to) {
        return concat("Move ", things, " from ", boxName(*operation.from), " to ", boxName(*operation.to), ".");
    }
    return operation.from ? concat("Remove ", things, " from ", boxName(*operation.from), ".")
                          : concat("Put ", things, " into ", boxName(operation.to.value()), ".");
}

std::optional<Operation> operationIn(std::string_view sentence) {
    std::string words = asciiLower(simplified(sentence));
    words.erase(words.find_last_not_of(".! ") + 1);
    const std::string verb = words.substr(0, words.find(' '));
    const bool hasTarget = verb == "move" || verb == "put";
    const bool hasSource = verb == "move" || verb == "remove";
    Operation operation;
    operation.to = hasTarget ? takeBox(words, {" to", " into", " in"}) : std::nullopt;
    operation.from = hasSource ? takeBox(words, {" from", " of"}) : std::nullopt;
    if (!(hasTarget || hasSource) || hasTarget != operation.to.has_value() || hasSource != operation.from.has_value()) {
        return std::nullopt;
    }
    const std::string list = words.substr(std::min(words.size(), verb.size() + 1));
    if (hasSource && list == "the contents") {
        return operation;
    }
    operation.things = thingsIn(list).value_or(Things());
    return operation.things.empty() ? std::nullopt : std::optional(std::move(operation));
}

void carryOut(const Operation& operation, Shelf& shelf) {
    for (const std::string& thing : operation.things) {
        if (operation.from) {
            shelf[*operation.from].erase(thing);
        }
        if (operation.to) {
            shelf[*operation.to].insert(thing);
        }
    }
}

} // namespace statelens::boxes
