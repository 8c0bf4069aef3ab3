#pragma once

#include "support/random.h"
#include "worlds/pddl/situation.h"

#include <limits>

namespace statelens::pddl {

inline constexpr std::size_t unbound = std::numeric_limits<std::size_t>::max();
/// The object of each of an action's variables, or `unbound`.
using Binding = std::vector<std::size_t>;
using Conjuncts = std::vector<const Condition*>;

Conjuncts conjunctsOf(const Condition& condition);
/// The action's parameters.
std::vector<std::size_t> parametersOf(const Action& action);

/// Finds the objects for which an action's conditions hold. It follows the atoms that are true, and so never lists an
/// action's groundings. A search that still takes too long is an Error. The arguments must outlive it.
class Solver {
public:
    /// With a stream, solutions come in a random order.
    Solver(const Action& action, const Situation& situation, Random* shuffling = nullptr)
        : action_(action), situation_(situation), shuffling_(shuffling) {}

    /// The condition's free variables must be bound.
    bool holds(const Condition& condition, Binding& binding);
    /// Binds those of the variables that are unbound in each way that meets the conditions, until `visit` returns
    /// false. The binding is then as it was. False if it was stopped.
    bool forEach(std::span<const std::size_t> variables, const Conjuncts& conditions, Binding& binding,
                 const std::function<bool()>& visit);
    std::optional<Binding> first(std::span<const std::size_t> variables, const Conjuncts& conditions, Binding binding);
    /// Each way to carry the action out that agrees with the binding.
    void forEachMove(Binding binding, const std::function<bool(Binding&)>& visit);
    /// Conditions are read in the situation before, and an atom that is both deleted and added holds.
    Change changeOf(Binding& binding);

private:
    struct Goal {
        std::span<const std::size_t> variables;
        const std::function<bool()>& visit;
    };

    bool search(const Goal& goal, const Conjuncts& conditions, Binding& binding);
    bool followAtoms(const Goal& goal, const Condition& pattern, const Conjuncts& conditions, Binding& binding);
    bool tryObjects(const Goal& goal, std::size_t variable, const Conjuncts& conditions, Binding& binding);
    std::span<const Atom> candidatesFor(const Condition& pattern, const Binding& binding) const;
    bool bind(const Condition& pattern, const Atom& atom, Binding& binding) const;
    std::vector<std::size_t> orderOf(std::size_t count);
    void collect(const Effect& effect, Binding& binding, Change& change);
    void spend();

    const Action& action_;
    const Situation& situation_;
    Random* shuffling_;
    std::size_t work_ = 0;
};

} // namespace statelens::pddl
