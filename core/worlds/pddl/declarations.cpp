#include "worlds/pddl/declarations.h"

#include "support/lists.h"
#include <algorithm>

namespace statelens::pddl {
namespace {

std::vector<Expression> typeNamesIn(const Expression& type) {
    if (!type.isList()) {
        return {type};
    }
    const bool isEither =
        type.head() == "either" && type.items.size() > 1 && std::ranges::none_of(type.items, &Expression::isList);
    if (!isEither) {
        throw FaultAtLine(type, "a type is a name, or (either NAME NAME)");
    }
    return {type.items.begin() + 1, type.items.end()};
}

std::string_view kindOfUnsupported(std::string_view word) {
    const std::map<std::string_view, std::vector<std::string_view>> kinds{
        {"numeric",
         {"<", ">", "<=", ">=", "=", "+", "-", "*", "/", "increase", "decrease", "assign", "scale-up", "scale-down"}},
        {"timed", {":durative-action", ":process", ":event", ":duration", "at", "over"}},
        {"derived", {":derived", ":axiom"}},
        {"a constraint on plans", {":constraints", ":safety", "preference"}},
        {"uncertain", {"oneof", "probabilistic", "unknown", ":observe"}}};
    for (const auto& [kind, words] : kinds) {
        if (std::ranges::count(words, word) > 0) {
            return kind;
        }
    }
    return "";
}

} // namespace

std::vector<TypedName> typedNamesIn(std::span<const Expression> items) {
    constexpr std::size_t mostInEither = 20;
    std::vector<TypedName> names;
    std::size_t untyped = 0;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const Expression& item = items[index];
        if (item.isList()) {
            throw FaultAtLine(item, "a name must stand here, and not a list");
        }
        if (!item.word.starts_with('-')) {
            names.push_back({&item});
            continue;
        }
        if (item.word == "-" && index + 1 == items.size()) {
            throw FaultAtLine(item, "a type must follow \"-\"");
        }
        // Some files leave out the space after the dash.
        const std::vector<Expression> types = typeNamesIn(
            item.word == "-" ? items[++index] : Expression{item.line, item.spelling.substr(1), item.word.substr(1)});
        if (types.size() > mostInEither) {
            throw FaultAtLine(item, concat("\"either\" has more than the limit of ", mostInEither, " types"));
        }
        for (; untyped < names.size(); ++untyped) {
            names[untyped].types = types;
        }
    }
    return names;
}

TypeChoice typesOf(const TypedName& typed, const Domain& domain) {
    TypeChoice types(typed.types.empty() ? 1 : 0, 0);
    for (const Expression& type : typed.types) {
        const auto found = std::ranges::find(domain.types, type.word);
        if (found == domain.types.end()) {
            throw FaultAtLine(type, concat("the type \"", type.spelling, "\" is not declared under :types"));
        }
        types.push_back(found - domain.types.begin());
    }
    return types;
}

ObjectList::ObjectList(const std::vector<DeclaredObject>& constants) : objects_(constants) {
    for (const DeclaredObject& constant : constants) {
        places_.emplace(asciiLower(constant.spelling), places_.size());
    }
}

void ObjectList::declare(const Expression& section, const Domain& domain) {
    for (const TypedName& typed : typedNamesIn(std::span(section.items).subspan(1))) {
        if (contains(typed.name->word, ",")) {
            throw FaultAtLine(*typed.name, concat("the name \"", typed.name->spelling,
                                                  "\" holds a comma; PDDL parts names by spaces"));
        }
        const auto [place, isNew] = places_.emplace(typed.name->word, objects_.size());
        if (isNew) {
            objects_.push_back({typed.name->spelling});
        }
        TypeChoice& types = objects_[place->second].types;
        for (const std::size_t type : typesOf(typed, domain)) {
            appendOnce(types, type);
        }
    }
}

std::size_t ObjectList::indexOf(const Expression& name) const {
    if (name.isList()) {
        throw FaultAtLine(name, concat("the function \"", name.head(),
                                       "\" is numeric or stands for an object, which is not supported"));
    }
    const auto found = places_.find(name.word);
    if (found == places_.end()) {
        throw FaultAtLine(name, concat('"', name.spelling, "\" is not declared as an object or a constant"));
    }
    return found->second;
}

std::size_t predicateOf(const Expression& atom, const Domain& domain) {
    const auto found = domain.predicatesByName.find(atom.head());
    const bool isTimed = atom.head() == "at" && atom.items.size() == 3 && atom.items[2].isList();
    if (found == domain.predicatesByName.end() || isTimed) {
        const bool isKeyword =
            isTimed || (atom.head() != "at" && atom.head() != "over" && !kindOfUnsupported(atom.head()).empty());
        if (isKeyword || atom.head().empty()) {
            refuse(atom);
        }
        throw FaultAtLine(atom, concat("the predicate \"", atom.head(), "\" is not declared under :predicates"));
    }
    if (const std::size_t arity = domain.predicates[found->second].parameters.size(); atom.items.size() != arity + 1) {
        throw FaultAtLine(atom,
                          concat('"', atom.head(), "\" takes ", arity, " arguments, and has ", atom.items.size() - 1));
    }
    return found->second;
}

void refuse(const Expression& list) {
    const std::string_view word = list.isList() ? list.head() : list.word;
    if (word.empty() || !(list.isList() || word.starts_with(':'))) {
        throw FaultAtLine(list, "a list that starts with a name must stand here");
    }
    const std::string_view kind = kindOfUnsupported(word);
    const bool hasFunction = kind == "numeric" && list.items.size() > 1 && !list.items[1].head().empty();
    throw FaultAtLine(list, concat('"', word, '"', hasFunction ? concat(" of \"", list.items[1].head(), '"') : "",
                                   kind.empty() ? "" : concat(" is ", kind, ", which"), " is not supported"));
}

} // namespace statelens::pddl
