#include "worlds/trip_world.h"

#include "support/error.h"

#include <algorithm>
#include <array>

namespace statelens {
namespace {

struct Attribute {
    std::string_view name;
    bool isOfPeople;
    std::string_view falseWord;
    std::string_view trueWord;
};

constexpr std::array<Attribute, 20> attributes{{
    {"h_location", true},
    {"conscious", true, "unconscious", "conscious"},
    {"wearing", true, "undressed", "dressed"},
    {"h_wet", true, "dry", "wet"},
    {"hygiene", true, "dirty", "clean"},
    {"location", false},
    {"exist", false, "nonexistent", "existent"},
    {"clean", false, "dirty", "clean"},
    {"power", false, "unpowered", "powered"},
    {"functional", false, "broken", "functional"},
    {"pieces", false, "whole", "in pieces"},
    {"wet", false, "dry", "wet"},
    {"open", false, "closed", "open"},
    {"temperature", false, "cold", "hot"},
    {"solid", false, "fluid", "solid"},
    {"contain", false, "empty", "occupied"},
    {"running", false, "turned off", "turned on"},
    {"moveable", false, "stuck", "moveable"},
    {"mixed", false, "separated", "mixed"},
    {"edible", false, "inedible", "edible"},
}};

/// By label, from 1.
std::vector<std::string> valuesOf(const Attribute& attribute) {
    if (attribute.name == "h_location") {
        return {"gone", "moved somewhere new"};
    }
    if (attribute.name == "location") {
        return {"gone",
                "picked up",
                "put down",
                "put on",
                "removed",
                "put into a container",
                "taken out of a container",
                "moved somewhere new"};
    }
    const std::string no(attribute.falseWord);
    const std::string yes(attribute.trueWord);
    return {no, yes, "became " + no, "became " + yes, no, yes, "was " + no, "was " + yes};
}

const Attribute* attributeNamed(std::string_view name) {
    const auto* const found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? nullptr : found;
}

std::string predicateOf(const std::string& value) {
    return value.starts_with("became ") || value.starts_with("was ") ? value : "is " + value;
}

/// For things and for people: the attribute and value that each predicate words.
using Meanings = std::map<std::string, std::pair<std::string, std::string>, std::less<>>;

std::array<Meanings, 2> listMeanings() {
    std::array<Meanings, 2> meanings;
    for (const Attribute& attribute : attributes) {
        for (const std::string& value : valuesOf(attribute)) {
            for (const std::string& predicate : {predicateOf(value), "are " + value}) {
                meanings.at(attribute.isOfPeople ? 1 : 0)[predicate] = {std::string(attribute.name), value};
            }
        }
    }
    return meanings;
}

} // namespace

std::string TripWorld::valueOf(const std::string& attribute, int label) {
    const Attribute* known = attributeNamed(attribute);
    if (known == nullptr) {
        throw Error(concat("\"", attribute, "\" is not one of TRIP's attributes"));
    }
    if (label == 0) {
        return "";
    }
    const auto values = valuesOf(*known);
    if (label < 0 || label > std::ssize(values)) {
        throw Error(concat("the labels of \"", attribute, "\" run from 0 to ", values.size(), ", but one is ", label));
    }
    return values[label - 1];
}

std::string TripWorld::phraseOf(const Fact& fact) const {
    const Attribute* attribute = attributeNamed(fact.attribute);
    if (attribute == nullptr) {
        return GenericWorld::phraseOf(fact);
    }
    return (attribute->isOfPeople ? "" : "The ") + fact.entity + ' ' + predicateOf(fact.value);
}

std::optional<Fact> TripWorld::parsePhrase(std::string_view phrase) const {
    static const std::array<Meanings, 2> meanings = listMeanings();
    for (auto space = phrase.find(' '); space != std::string_view::npos; space = phrase.find(' ', space + 1)) {
        const std::string_view subject = phrase.substr(0, space);
        const bool isThing = subject.starts_with("The ");
        const Meanings& known = meanings.at(isThing ? 0 : 1);
        if (const auto found = known.find(phrase.substr(space + 1)); found != known.end()) {
            return Fact{std::string(subject.substr(isThing ? 4 : 0)), found->second.first, found->second.second};
        }
    }
    return GenericWorld::parsePhrase(phrase);
}

} // namespace statelens
