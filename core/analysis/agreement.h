#pragma once

#include "analysis/layer_states.h"

#include <array>

namespace statelens {

/// How an layerStates stands to the reference on one attribute of one entity.
enum class Accord { Agrees, Missing, Extra, Conflicts };
std::string_view nameOf(Accord accord);

/// One attribute of one entity, in each of several states.
struct AlignedFact {
    std::string entity;
    std::string attribute;
    std::vector<std::vector<std::string>> values; ///< by state; sorted, since an attribute can have several

    /// Against the first state. Nothing where neither has the attribute.
    std::optional<Accord> accord(std::size_t state) const;
};

/// In canonical form, sorted by entity and attribute. A null state has no facts.
std::vector<AlignedFact> alignFacts(const World& world, const std::vector<const State*>& states);

struct AccordCounts {
    std::array<std::size_t, 4> counts{}; ///< in the order of Accord

    std::size_t total() const;
    /// Those that agree, of all that either layerStates has. Two layerStates without facts agree.
    double share() const;
};

/// Over the steps that both layerStates annotate.
struct Agreement {
    std::size_t steps = 0;
    AccordCounts overall;
    std::map<std::string, AccordCounts> byAttribute;
    std::vector<Example> disagreements; ///< in order
};

Agreement measureAgreement(const World& world, const LayerStates& reference, const LayerStates& other,
                           const Task& task);
Json toJson(const Agreement& agreement, const Corpus& corpus);

} // namespace statelens
