#include "worlds/pddl/action_reader.h"

#include <algorithm>
#include <set>

namespace statelens::pddl {
namespace {

void requireParts(const Expression& list, std::size_t count) {
    if (list.items.size() != count + 1) {
        throw FaultAtLine(list, concat('"', list.head(), "\" takes ", count, count == 1 ? " part" : " parts",
                                       ", and has ", list.items.size() - 1));
    }
}

/// A part of the same kind gives its own parts instead.
void addPart(Condition& whole, Condition::Kind kind, Condition part) {
    if (part.kind == kind) {
        std::ranges::move(part.parts, std::back_inserter(whole.parts));
    } else {
        whole.parts.push_back(std::move(part));
    }
}

Condition withFreeVariables(Condition condition) {
    std::set<std::size_t> variables;
    for (const Term& term : condition.terms) {
        if (term.isVariable) {
            variables.insert(term.index);
        }
    }
    for (const Condition& part : condition.parts) {
        variables.insert(part.freeVariables.begin(), part.freeVariables.end());
    }
    for (const std::size_t variable : condition.quantified) {
        variables.erase(variable);
    }
    condition.freeVariables.assign(variables.begin(), variables.end());
    return condition;
}

class ActionReader {
public:
    ActionReader(const ObjectList& constants, Domain& domain) : constants_(constants), domain_(domain) {}

    Action read(const Expression& definition) {
        const std::vector<Expression>& items = definition.items;
        if (items.size() % 2 != 0 || items[1].isList()) {
            throw FaultAtLine(definition, "an action is (:action NAME :parameters (…) :precondition (…) :effect (…))");
        }
        std::map<std::string, const Expression*> fields;
        for (std::size_t index = 2; index < items.size(); index += 2) {
            const std::string& key = items[index].word;
            if (key != ":parameters" && key != ":precondition" && key != ":effect") {
                refuse(items[index]);
            }
            if (!fields.emplace(key, &items[index + 1]).second) {
                throw FaultAtLine(items[index], key + " is given twice");
            }
        }
        action_.name = items[1].word;
        if (fields.contains(":parameters")) {
            action_.arity = declare(*fields[":parameters"]).size();
        }
        if (fields.contains(":precondition")) {
            addPart(action_.precondition, Condition::Kind::And, condition(*fields[":precondition"], false));
        }
        if (fields.contains(":effect")) {
            addEffect(action_.effect, *fields[":effect"]);
        }
        return std::move(action_);
    }

private:
    /// Brings the variables into scope, and gives their places.
    std::vector<std::size_t> declare(const Expression& list) {
        if (!list.isList()) {
            throw FaultAtLine(list, "variables must stand in brackets");
        }
        std::vector<std::size_t> places;
        std::set<std::string> names;
        for (const TypedName& typed : typedNamesIn(list.items)) {
            if (!typed.name->word.starts_with('?') || !names.insert(typed.name->word).second) {
                throw FaultAtLine(*typed.name,
                                  concat('"', typed.name->spelling, "\" must start with \"?\", and be declared once"));
            }
            if (action_.variables.size() == maxVariables) {
                throw FaultAtLine(list, concat("the action has more than the limit of ", maxVariables, " variables"));
            }
            scope_.emplace_back(typed.name->word, places.emplace_back(action_.variables.size()));
            action_.variables.push_back(typesOf(typed, domain_));
        }
        return places;
    }

    Term term(const Expression& name) const {
        if (!name.word.starts_with('?')) {
            return {false, constants_.indexOf(name)};
        }
        const auto found =
            std::find_if(scope_.rbegin(), scope_.rend(), [&](const auto& one) { return one.first == name.word; });
        if (found == scope_.rend()) {
            throw FaultAtLine(name, concat("the variable ", name.spelling, " is not declared"));
        }
        return {true, found->second};
    }

    Condition literal(const Expression& list, bool isNegated) const {
        const bool isEquality = list.head() == "=" && std::ranges::none_of(list.items, &Expression::isList);
        Condition made{isEquality ? Condition::Kind::Equality : Condition::Kind::Atom, isNegated};
        if (isEquality) {
            requireParts(list, 2);
        } else {
            made.predicate = predicateOf(list, domain_);
        }
        for (const Expression& argument : std::span(list.items).subspan(1)) {
            made.terms.push_back(term(argument));
        }
        return withFreeVariables(std::move(made));
    }

    Condition quantifier(const Expression& list, bool isNegated) {
        requireParts(list, 2);
        const bool isForAll = list.head() == "forall";
        const std::size_t outerScope = scope_.size();
        Condition made{
            .kind = Condition::Kind::Exists, .isNegated = isForAll != isNegated, .quantified = declare(list.items[1])};
        addPart(made, Condition::Kind::And, condition(list.items[2], isForAll));
        scope_.resize(outerScope);
        return withFreeVariables(std::move(made));
    }

    Condition condition(const Expression& list, bool isNegated) {
        const std::string_view head = list.isList() && list.items.empty() ? "and" : list.head();
        if (head == "not") {
            requireParts(list, 1);
            return condition(list.items[1], !isNegated);
        }
        if (head == "forall" || head == "exists") {
            return quantifier(list, isNegated);
        }
        if (head != "and" && head != "or" && head != "imply") {
            return literal(list, isNegated);
        }
        if (head == "imply") {
            requireParts(list, 2);
        }
        Condition made{(head == "and") != isNegated ? Condition::Kind::And : Condition::Kind::Or};
        for (std::size_t index = 1; index < list.items.size(); ++index) {
            const bool isPremise = head == "imply" && index == 1;
            addPart(made, made.kind, condition(list.items[index], isNegated != isPremise));
        }
        return withFreeVariables(std::move(made));
    }

    void addEffect(Effect& effect, const Expression& list) {
        const std::string_view head = list.isList() && list.items.empty() ? "and" : list.head();
        const bool isCost = head == "increase" && list.items.size() == 3 &&
                            (list.items[1].head() == "total-cost" || list.items[1].word == "total-cost");
        if (head == "and") {
            for (std::size_t index = 1; index < list.items.size(); ++index) {
                addEffect(effect, list.items[index]);
            }
        } else if (head == "forall" || head == "when") {
            effect.parts.push_back(innerEffect(list));
        } else if (!isCost) {
            if (head == "not") {
                requireParts(list, 1);
            }
            const Condition& made =
                effect.literals.emplace_back(literal(head == "not" ? list.items[1] : list, head == "not"));
            if (made.kind == Condition::Kind::Equality) {
                throw FaultAtLine(list, "an effect cannot make two objects equal");
            }
            domain_.predicates[made.predicate].isStatic = false;
        }
    }

    Effect innerEffect(const Expression& list) {
        requireParts(list, 2);
        const std::size_t outerScope = scope_.size();
        Effect inner;
        const Expression* body = &list;
        if (list.head() == "forall") {
            inner.quantified = declare(list.items[1]);
            body = &list.items[2];
        }
        // Together with its quantifier, a condition finds its objects without trying all of them.
        if (body->head() == "when") {
            requireParts(*body, 2);
            addPart(inner.condition, Condition::Kind::And, condition(body->items[1], false));
            body = &body->items[2];
        }
        addEffect(inner, *body);
        scope_.resize(outerScope);
        return inner;
    }

    const ObjectList& constants_;
    Domain& domain_;
    Action action_;
    std::vector<std::pair<std::string, std::size_t>> scope_; ///< the innermost last
};

} // namespace

Action readAction(const Expression& definition, const ObjectList& constants, Domain& domain) {
    return ActionReader(constants, domain).read(definition);
}

} // namespace statelens::pddl
