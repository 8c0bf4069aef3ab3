#pragma once

#include "analysis/cohens_kappa.h"
#include "analysis/layer_states.h"
#include "answers/matching.h"

#include <array>

namespace statelens {

/// How a layer stands to the reference on one attribute of one entity.
enum class Accord { Agrees, Missing, Extra, Conflicts };
std::string_view nameOf(Accord accord);

/// One attribute of one entity, in each of several states. It is spelled as in the first state that has it.
struct AlignedFact {
    std::string entity;
    std::string attribute;
    std::vector<std::vector<std::string>> values;   ///< by state; sorted, since an attribute can have several
    std::vector<std::vector<std::string>> compared; ///< the same in the form in which they are matched

    /// Against the first state. Nothing where neither has the attribute.
    std::optional<Accord> accord(std::size_t state) const;
};

/// In canonical form, sorted by entity and attribute. A null state has no facts.
std::vector<AlignedFact> alignFacts(const World& world, const std::vector<const State*>& states, Matching matching);

struct AccordCounts {
    std::array<std::size_t, 4> counts{}; ///< in the order of Accord
    RaterAgreement rated;

    std::size_t total() const;
    /// Those that agree, of all that either layer has. Two layers without facts agree.
    double share() const;
};

/// Over the steps that both layers annotate.
struct Agreement {
    std::size_t steps = 0;
    AccordCounts overall;
    std::map<std::string, AccordCounts> byAttribute;
    std::vector<Example> disagreements; ///< in order
    Matching matching = Matching::Exact;
};

Agreement measureAgreement(const World& world, const LayerStates& reference, const LayerStates& other,
                           Matching matching, const Task& task);
Json toJson(const Agreement& agreement, const Corpus& corpus);

} // namespace statelens
