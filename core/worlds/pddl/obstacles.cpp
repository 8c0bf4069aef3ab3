#include "worlds/pddl/obstacles.h"

#include "support/strings.h"

#include <algorithm>
#include <set>

namespace statelens::pddl {
namespace {

constexpr const char* wrongType = "wrong type";
constexpr const char* noSuchObject = "no such object";

/// A compound condition goes by its first predicate.
std::string faultKindOf(const Condition& condition, const Domain& domain, bool isNegated = false) {
    if (condition.kind == Condition::Kind::Atom) {
        return concat("needs ", condition.isNegated != isNegated ? "not " : "",
                      domain.predicates[condition.predicate].name);
    }
    if (condition.kind == Condition::Kind::Equality) {
        return condition.isNegated != isNegated ? "needs different objects" : "needs the same object";
    }
    return condition.parts.empty() ? ""
                                   : faultKindOf(condition.parts.front(), domain, isNegated != condition.isNegated);
}

std::string typeWords(const TypeChoice& types, const Domain& domain) {
    std::vector<std::string> names;
    for (const std::size_t type : types) {
        names.push_back(domain.types[type]);
    }
    return join(names, " or ");
}

/// Puts conditions into words.
class Explainer {
public:
    Explainer(const Rules& rules, const Situation& situation, const Action& action)
        : rules_(rules), situation_(situation), solver_(action, situation) {}

    /// The condition is false, or false for every value of its unbound variables.
    std::string whyNot(const Condition& condition, Binding binding) {
        if (condition.kind == Condition::Kind::Atom && condition.isNegated) {
            return "it must not be true that " + phrase(condition, binding);
        }
        const bool isBound = std::ranges::none_of(condition.freeVariables,
                                                  [&](std::size_t variable) { return binding[variable] == unbound; });
        return isBound ? whatHolds(condition, binding) : "it is not true that " + sketch(condition, binding);
    }

private:
    /// Of an atom or an equality, whatever its sign.
    std::string phrase(const Condition& literal, const Binding& binding) const {
        std::vector<std::string> names;
        for (const Term& term : literal.terms) {
            const std::size_t object = term.isVariable ? binding[term.index] : term.index;
            names.push_back(object == unbound ? "" : situation_.objects->nameOf(object));
        }
        return literal.kind == Condition::Kind::Atom
                   ? rules_.wording.predicates[literal.predicate].written.front().filled(names)
                   : SentenceForm("{1} is the same as {2}", 2).filled(names);
    }

    std::string sketch(const Condition& condition, const Binding& binding) const {
        std::vector<std::string> parts;
        for (const Condition& part : condition.parts) {
            parts.push_back(sketch(part, binding));
        }
        const bool isLiteral = condition.kind == Condition::Kind::Atom || condition.kind == Condition::Kind::Equality;
        const std::string words = isLiteral ? phrase(condition, binding)
                                            : join(parts, condition.kind == Condition::Kind::Or ? " or " : " and ");
        return condition.isNegated ? concat("not (", words, ")") : words;
    }

    /// The facts that make a bound condition as true or as false as it is.
    std::string whatHolds(const Condition& condition, Binding binding) {
        const bool holds = solver_.holds(condition, binding);
        if (condition.kind == Condition::Kind::Atom || condition.kind == Condition::Kind::Equality) {
            return (holds != condition.isNegated ? "" : "it is not true that ") + phrase(condition, binding);
        }
        bool wanted = holds;
        if (condition.kind == Condition::Kind::Exists) {
            const std::optional<Binding> witness = solver_.first(condition.quantified, conjunctsOf(condition), binding);
            if (!witness) {
                return "it is not true that " + sketch({.parts = condition.parts}, binding);
            }
            binding = *witness;
            wanted = true;
        }
        std::vector<std::string> parts;
        for (const Condition& part : condition.parts) {
            if (solver_.holds(part, binding) == wanted) {
                parts.push_back(whatHolds(part, binding));
            }
        }
        return parts.empty() ? "its precondition never holds" : join(parts, " and ");
    }

    const Rules& rules_;
    const Situation& situation_;
    Solver solver_;
};

} // namespace

Obstacle obstacleTo(const Rules& rules, const Situation& situation, const Action& action, const Binding& binding) {
    constexpr std::size_t mostNamed = 4;
    Solver solver(action, situation);
    Explainer explainer(rules, situation, action);
    // The omitted parameters follow the conditions in their order, and those that then cannot be met are the cause.
    Conjuncts met;
    std::vector<std::size_t> variables;
    Binding witness = binding;
    Obstacle obstacle;
    for (const Condition& condition : action.precondition.parts) {
        const bool isNamed = std::ranges::none_of(condition.freeVariables,
                                                  [&](std::size_t variable) { return binding[variable] == unbound; });
        if (isNamed && solver.holds(condition, witness)) {
            continue;
        }
        std::vector<std::size_t> wider = variables;
        wider.insert(wider.end(), condition.freeVariables.begin(), condition.freeVariables.end());
        met.push_back(&condition);
        if (const std::optional<Binding> found = isNamed ? std::nullopt : solver.first(wider, met, binding)) {
            witness = *found;
            variables = std::move(wider);
            continue;
        }
        met.pop_back();
        obstacle.fault = obstacle.size == 0 ? faultKindOf(condition, rules.domain) : obstacle.fault;
        if (++obstacle.size <= mostNamed) {
            obstacle.reason.append(obstacle.size > 1 ? "; " : "").append(explainer.whyNot(condition, witness));
        }
    }
    for (std::size_t parameter = 0; obstacle.size == 0 && parameter < action.arity; ++parameter) {
        if (!solver.first({&parameter, 1}, {}, binding)) {
            obstacle = absenceOf(typeWords(action.variables[parameter], rules.domain));
        }
    }
    return obstacle;
}

std::optional<Obstacle> wrongTypeIn(const Rules& rules, const Situation& situation, const Action& action,
                                    const Binding& binding) {
    for (std::size_t parameter = 0; parameter < action.arity; ++parameter) {
        if (const std::size_t object = binding[parameter];
            object != unbound && !situation.objects->isOf(object, action.variables[parameter])) {
            // An action for other kinds of objects is further from being meant than one whose conditions fail.
            return Obstacle{concat(situation.objects->nameOf(object), " is no ",
                                   typeWords(action.variables[parameter], rules.domain)),
                            wrongType, unbound};
        }
    }
    return std::nullopt;
}

Obstacle absenceOf(const std::string& name) {
    return {concat("there is no ", name, " here"), noSuchObject, unbound};
}

std::vector<std::string> faultKindsOf(const Domain& domain) {
    std::set<std::string> kinds;
    for (const Action& action : domain.actions) {
        for (const Condition& condition : action.precondition.parts) {
            kinds.insert(faultKindOf(condition, domain));
        }
    }
    kinds.erase("");
    std::vector<std::string> names(kinds.begin(), kinds.end());
    names.insert(names.end(), {wrongType, noSuchObject});
    return names;
}

} // namespace statelens::pddl
