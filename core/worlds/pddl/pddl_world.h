#pragma once

#include "worlds/generic_world.h"
#include "worlds/pddl/facts.h"

namespace statelens::pddl {

/// A transcript or a run carries a world from files with it, and only names a built-in one.
enum class Origin { BuiltIn, Files };

/// A world whose rules are a PDDL domain, and whose words are a wording.json.
class PddlWorld final : public GenericWorld {
public:
    PddlWorld(const WorldFiles& files, Origin origin);

    const Rules& rules() const { return rules_; }

    std::string textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const override;
    /// Without types, and without the predicates that are never put into words.
    State canonical(const State& state) const override;
    void checkState(const State& state) const override { checkFacts(state, rules_.domain); }
    bool isImplied(const std::string& entity) const override { return entity == wholeWorld; }

protected:
    std::string phraseOf(const Fact& fact) const override;
    std::optional<Fact> parsePhrase(std::string_view phrase) const override;

private:
    PddlWorld(const WorldFiles& files, Origin origin, Rules rules);

    Rules rules_;
};

} // namespace statelens::pddl
