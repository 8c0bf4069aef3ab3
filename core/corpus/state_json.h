#pragma once

#include "corpus/transcript.h"
#include "support/json.h"

namespace statelens {

/// A list of [entity, attribute, value].
inline Json factsToJson(const State& state) {
    Json facts = Json::array();
    for (const Fact& fact : state) {
        facts.push_back(Json::array({fact.entity, fact.attribute, fact.value}));
    }
    return facts;
}

inline State factsFromJson(const Json& facts) {
    State state;
    for (const Json& fact : facts) {
        state.push_back({fact.at(0), fact.at(1), fact.at(2)});
    }
    return state;
}

} // namespace statelens
