#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

namespace statelens {

inline const std::string goldLayer = "gold";

struct Fact {
    std::string entity;
    std::string attribute;
    std::string value;

    auto operator<=>(const Fact&) const = default;
};

using State = std::vector<Fact>;

struct Step {
    std::string text;
    /// The facts that hold after this step, by layer. A missing layer is not annotated; an empty one has no facts.
    std::map<std::string, State> states;
    /// A JSON object with the fields that StateLens does not know, kept so that converting loses nothing; or empty.
    std::string otherFields;

    /// Null where the layer is not annotated.
    const State* state(const std::string& layer) const;
    bool operator==(const Step&) const = default;
};

struct Transcript {
    std::string id;
    std::string domain = "generic";
    std::string split; ///< empty when the source names none
    std::vector<Step> steps;
    std::string otherFields; ///< as in Step

    bool operator==(const Transcript&) const = default;
};

/// The entities in order of first appearance.
std::vector<std::string> entitiesOf(const State& state);
std::vector<std::string> entitiesOf(const Transcript& transcript, const std::string& layer);
/// The entity's facts, sorted, so that two results can be compared.
State factsAbout(const State& state, const std::string& entity);

} // namespace statelens
