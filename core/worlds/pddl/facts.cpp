#include "worlds/pddl/facts.h"

#include "support/error.h"

#include <algorithm>

namespace statelens::pddl {

Fact factOf(const Predicate& predicate, std::span<const std::string_view> names) {
    Fact fact{names.empty() ? wholeWorld : std::string(names.front()), predicate.name, names.size() < 2 ? "true" : ""};
    for (std::size_t index = 1; index < names.size(); ++index) {
        fact.value.append(index > 1 ? ", " : "").append(names[index]);
    }
    return fact;
}

std::optional<NamedAtom> namedAtomOf(const Fact& fact, const Domain& domain) {
    auto found = domain.predicatesByName.find(fact.attribute);
    found =
        found != domain.predicatesByName.end() ? found : domain.predicatesByName.find(asciiLower(trim(fact.attribute)));
    if (found == domain.predicatesByName.end()) {
        return std::nullopt;
    }
    NamedAtom atom{found->second};
    const std::size_t arity = domain.predicates[atom.predicate].parameters.size();
    atom.names.reserve(arity);
    if (arity > 0) {
        atom.names.push_back(trim(fact.entity));
    }
    if (arity < 2) {
        const std::string truth = asciiLower(trim(fact.value));
        atom.holds = truth == "true";
        return atom.holds || truth == "false" ? std::optional(std::move(atom)) : std::nullopt;
    }
    for (const std::string_view name : split(fact.value, ",")) {
        atom.names.push_back(trim(name));
    }
    const bool isWhole = atom.names.size() == arity && std::ranges::count(atom.names, "") == 0;
    return isWhole ? std::optional(std::move(atom)) : std::nullopt;
}

std::optional<std::size_t> typeIn(const Fact& fact, const Domain& domain) {
    if (fact.attribute != typeAttribute) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(domain.types, asciiLower(trim(fact.value)));
    return found == domain.types.end() ? std::nullopt : std::optional<std::size_t>(found - domain.types.begin());
}

void checkFacts(const State& facts, const Domain& domain) {
    for (const Fact& fact : facts) {
        if (namedAtomOf(fact, domain) || typeIn(fact, domain)) {
            continue;
        }
        std::string cause;
        if (const auto found = domain.predicatesByName.find(asciiLower(trim(fact.attribute)));
            found != domain.predicatesByName.end()) {
            const std::size_t arity = domain.predicates[found->second].parameters.size();
            cause = arity < 2 ? "its value must be \"true\""
                              : concat("its value must be ", arity - 1,
                                       arity == 2 ? " object" : " objects with commas between them");
        } else if (fact.attribute == typeAttribute) {
            cause = "the types are " + join(domain.types, ", ");
        } else {
            std::vector<std::string> names;
            std::ranges::transform(domain.predicates, std::back_inserter(names), &Predicate::name);
            cause = "the predicates are " + join(names, ", ");
        }
        throw Error(concat("[\"", fact.entity, "\", \"", fact.attribute, "\", \"", fact.value, "\"] is no fact of ",
                           domain.name, "; ", cause.substr(0, 600)));
    }
}

} // namespace statelens::pddl
