#include "worlds/textworld/facts.h"

#include "support/strings.h"

#include <algorithm>

namespace statelens::textworld {
namespace {

/// The phrase is `before`, the entity, `between` and the value.
struct Wording {
    std::string_view attribute;
    std::string_view before;
    std::string_view between;
};

/// In the order in which a phrase is tried.
constexpr std::array<Wording, 10> wordings{{{"key", "The matching key of the ", " is the "},
                                            {"north of", "The ", " is mapped north of "},
                                            {"east of", "The ", " is mapped east of "},
                                            {"south of", "The ", " is mapped south of "},
                                            {"west of", "The ", " is mapped west of "},
                                            {"exit", "The ", " has an exit to the "},
                                            {"in", "The ", " is in the "},
                                            {"on", "The ", " is on the "},
                                            {"at", "The ", " is in "},
                                            {"is", "The ", " is "}}};

constexpr std::string_view carrying = "The player carries the ";

} // namespace

std::optional<std::size_t> directionOf(std::string_view text) {
    const auto* const found = std::ranges::find(directions, text.substr(0, text.find(' ')));
    return found == directions.end() ? std::nullopt : std::optional<std::size_t>(found - directions.begin());
}

std::optional<Fact> factOf(const std::string& predicate, std::vector<std::string> arguments) {
    std::ranges::replace(arguments, "P", player);
    std::ranges::replace(arguments, "I", inventory);
    if (arguments.size() == 1) {
        return Fact{arguments[0], "is", replaced(predicate, "_", " ")};
    }
    if (arguments.size() != 2 || predicate == "free") {
        return std::nullopt;
    }
    if (predicate == "match") {
        return Fact{arguments[1], "key", arguments[0]};
    }
    return Fact{arguments[0], replaced(predicate, "_", " "), arguments[1]};
}

void addDoorway(State& background, const std::string& predicate, const std::vector<std::string>& arguments) {
    if (predicate == "link" && arguments.size() == 3) {
        background.push_back({arguments[1], "joins", arguments[0]});
        background.push_back({arguments[1], "joins", arguments[2]});
    }
}

Fact typeFact(const std::string& name, const std::string& letter) {
    for (const std::string type : {"room", "door", "container", "supporter", "object", "key", "food"}) {
        if (letter == type.substr(0, 1)) {
            return {name, "type", type};
        }
    }
    return {name, "type", "thing"};
}

std::string phraseOf(const Fact& fact) {
    if (fact.attribute == "in" && fact.value == inventory) {
        return std::string(carrying) + fact.entity;
    }
    const auto* const wording = std::ranges::find(wordings, fact.attribute, &Wording::attribute);
    return wording == wordings.end()
               ? ""
               : std::string(wording->before).append(fact.entity).append(wording->between).append(fact.value);
}

std::optional<Fact> parsePhrase(std::string_view phrase) {
    if (phrase.starts_with(carrying)) {
        return Fact{std::string(phrase.substr(carrying.size())), "in", inventory};
    }
    for (const auto& [attribute, before, between] : wordings) {
        const auto middle = phrase.find(between, before.size());
        if (phrase.starts_with(before) && middle != std::string_view::npos) {
            return Fact{std::string(phrase.substr(before.size(), middle - before.size())), std::string(attribute),
                        std::string(phrase.substr(middle + between.size()))};
        }
    }
    return std::nullopt;
}

bool isAboutMap(const Fact& fact) {
    return fact.attribute == "exit" || directionOf(fact.attribute).has_value();
}

bool isCommand(std::string_view text) {
    return trim(text).starts_with('>');
}

} // namespace statelens::textworld
