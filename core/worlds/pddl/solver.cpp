#include "worlds/pddl/solver.h"

#include "support/error.h"

#include <algorithm>
#include <numeric>

namespace statelens::pddl {
namespace {

std::size_t objectOf(const Term& term, const Binding& binding) {
    return term.isVariable ? binding[term.index] : term.index;
}

Atom atomOf(const Condition& literal, const Binding& binding) {
    Atom atom{static_cast<std::uint32_t>(literal.predicate)};
    for (std::size_t place = 0; place < literal.terms.size(); ++place) {
        atom.objects.at(place) = static_cast<std::uint32_t>(objectOf(literal.terms[place], binding));
    }
    return atom;
}

std::size_t unboundAmong(std::span<const std::size_t> variables, const Binding& binding) {
    return std::ranges::count(variables, unbound, [&](std::size_t variable) { return binding[variable]; });
}

} // namespace

Conjuncts conjunctsOf(const Condition& condition) {
    Conjuncts conjuncts;
    for (const Condition& part : condition.parts) {
        conjuncts.push_back(&part);
    }
    return conjuncts;
}

std::vector<std::size_t> parametersOf(const Action& action) {
    std::vector<std::size_t> parameters(action.arity);
    std::iota(parameters.begin(), parameters.end(), 0);
    return parameters;
}

void Solver::spend() {
    constexpr std::size_t mostWork = 20'000'000;
    if (++work_ > mostWork) {
        throw Error(concat("the action \"", action_.name, "\" needs more than the limit of ", mostWork,
                           " trials in this situation; tie its variables to facts, or use fewer objects"));
    }
}

bool Solver::holds(const Condition& condition, Binding& binding) {
    spend();
    const auto partHolds = [&](const Condition& part) { return holds(part, binding); };
    switch (condition.kind) {
    case Condition::Kind::And:
        return std::ranges::all_of(condition.parts, partHolds);
    case Condition::Kind::Or:
        return std::ranges::any_of(condition.parts, partHolds);
    case Condition::Kind::Atom:
        return situation_.holds(atomOf(condition, binding)) != condition.isNegated;
    case Condition::Kind::Equality:
        return (objectOf(condition.terms[0], binding) == objectOf(condition.terms[1], binding)) != condition.isNegated;
    case Condition::Kind::Exists:
        break;
    }
    const bool exists = !forEach(condition.quantified, conjunctsOf(condition), binding, [] { return false; });
    return exists != condition.isNegated;
}

bool Solver::forEach(std::span<const std::size_t> variables, const Conjuncts& conditions, Binding& binding,
                     const std::function<bool()>& visit) {
    return search({variables, visit}, conditions, binding);
}

std::optional<Binding> Solver::first(std::span<const std::size_t> variables, const Conjuncts& conditions,
                                     Binding binding) {
    std::optional<Binding> found;
    forEach(variables, conditions, binding, [&] {
        found = binding;
        return false;
    });
    return found;
}

void Solver::forEachMove(Binding binding, const std::function<bool(Binding&)>& visit) {
    const std::vector<std::size_t> parameters = parametersOf(action_);
    const Conjuncts conditions = conjunctsOf(action_.precondition);
    // What nothing can meet on its own would otherwise be tried for every choice of the unrelated parameters.
    if (unboundAmong(parameters, binding) > 1) {
        const auto canHold = [&](const Condition* one) {
            return first(one->freeVariables, {one}, binding).has_value();
        };
        const auto hasObject = [&](std::size_t parameter) { return first({&parameter, 1}, {}, binding).has_value(); };
        if (!std::ranges::all_of(parameters, hasObject) || !std::ranges::all_of(conditions, canHold)) {
            return;
        }
    }
    forEach(parameters, conditions, binding, [&] { return visit(binding); });
}

bool Solver::search(const Goal& goal, const Conjuncts& conditions, Binding& binding) {
    spend();
    Conjuncts open;
    for (const Condition* condition : conditions) {
        if (unboundAmong(condition->freeVariables, binding) > 0) {
            open.push_back(condition);
        } else if (!holds(*condition, binding)) {
            return true;
        }
    }
    if (open.empty()) {
        const auto next =
            std::ranges::find(goal.variables, unbound, [&](std::size_t variable) { return binding[variable]; });
        return next == goal.variables.end() ? goal.visit() : tryObjects(goal, *next, open, binding);
    }

    // The atom with the fewest candidates narrows the search most. Without any, the most nearly bound condition does.
    const auto isPattern = [](const Condition* one) { return one->kind == Condition::Kind::Atom && !one->isNegated; };
    const Condition* next = std::ranges::min(open, {}, [&](const Condition* one) {
        return std::pair(!isPattern(one), isPattern(one) ? candidatesFor(*one, binding).size()
                                                         : unboundAmong(one->freeVariables, binding));
    });
    if (isPattern(next)) {
        return followAtoms(goal, *next, open, binding);
    }
    return tryObjects(
        goal, *std::ranges::find(next->freeVariables, unbound, [&](std::size_t variable) { return binding[variable]; }),
        open, binding);
}

std::span<const Atom> Solver::candidatesFor(const Condition& pattern, const Binding& binding) const {
    // Atoms are sorted, so those that agree with the leading bound terms lie together.
    Atom least{static_cast<std::uint32_t>(pattern.predicate)};
    Atom greatest = least;
    greatest.objects.fill(std::numeric_limits<std::uint32_t>::max());
    for (std::size_t place = 0; place < pattern.terms.size() && objectOf(pattern.terms[place], binding) != unbound;
         ++place) {
        least.objects.at(place) = greatest.objects.at(place) =
            static_cast<std::uint32_t>(objectOf(pattern.terms[place], binding));
    }
    return {std::ranges::lower_bound(situation_.atoms, least), std::ranges::upper_bound(situation_.atoms, greatest)};
}

bool Solver::bind(const Condition& pattern, const Atom& atom, Binding& binding) const {
    for (std::size_t place = 0; place < pattern.terms.size(); ++place) {
        const Term& term = pattern.terms[place];
        const std::size_t object = atom.objects.at(place);
        if (objectOf(term, binding) == unbound && situation_.objects->isOf(object, action_.variables[term.index])) {
            binding[term.index] = object;
        } else if (objectOf(term, binding) != object) {
            return false;
        }
    }
    return true;
}

std::vector<std::size_t> Solver::orderOf(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    if (shuffling_ != nullptr) {
        shuffling_->shuffle(order);
    }
    return order;
}

bool Solver::followAtoms(const Goal& goal, const Condition& pattern, const Conjuncts& conditions, Binding& binding) {
    const std::span<const Atom> candidates = candidatesFor(pattern, binding);
    const Binding before = binding;
    for (const std::size_t index : orderOf(candidates.size())) {
        spend();
        const bool goesOn = !bind(pattern, candidates[index], binding) || search(goal, conditions, binding);
        binding = before;
        if (!goesOn) {
            return false;
        }
    }
    return true;
}

bool Solver::tryObjects(const Goal& goal, std::size_t variable, const Conjuncts& conditions, Binding& binding) {
    for (const std::size_t object : orderOf(situation_.objects->size())) {
        spend();
        binding[variable] = object;
        const bool goesOn =
            !situation_.objects->isOf(object, action_.variables[variable]) || search(goal, conditions, binding);
        binding[variable] = unbound;
        if (!goesOn) {
            return false;
        }
    }
    return true;
}

void Solver::collect(const Effect& effect, Binding& binding, Change& change) {
    forEach(effect.quantified, conjunctsOf(effect.condition), binding, [&] {
        for (const Condition& literal : effect.literals) {
            spend();
            if (const Atom atom = atomOf(literal, binding); !literal.isNegated || situation_.holds(atom)) {
                (literal.isNegated ? change.removed : change.added).push_back(atom);
            }
        }
        for (const Effect& part : effect.parts) {
            collect(part, binding, change);
        }
        return true;
    });
}

Change Solver::changeOf(Binding& binding) {
    Change change;
    collect(action_.effect, binding, change);
    change = {asAtoms(std::move(change.added)), asAtoms(std::move(change.removed))};
    std::erase_if(change.removed, [&](const Atom& atom) { return std::ranges::binary_search(change.added, atom); });
    std::erase_if(change.added, [&](const Atom& atom) { return situation_.holds(atom); });
    return change;
}

} // namespace statelens::pddl
