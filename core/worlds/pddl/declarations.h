#pragma once

#include "worlds/pddl/domain.h"
#include "worlds/pddl/expression.h"

#include <span>

namespace statelens::pddl {

struct TypedName {
    const Expression* name = nullptr;
    std::vector<Expression> types; ///< empty if none is given
};

/// Reads a list such as "a b - block c". The names point into `items`.
std::vector<TypedName> typedNamesIn(std::span<const Expression> items);
TypeChoice typesOf(const TypedName& typed, const Domain& domain);

/// Objects by their names in lower case. One that is declared again gains a type.
class ObjectList {
public:
    explicit ObjectList(const std::vector<DeclaredObject>& constants = {});

    void declare(const Expression& section, const Domain& domain);
    std::size_t indexOf(const Expression& name) const;
    const std::vector<DeclaredObject>& all() const { return objects_; }

private:
    std::vector<DeclaredObject> objects_;
    std::map<std::string, std::size_t> places_;
};

/// The predicate of an atom, whose number of arguments is checked.
std::size_t predicateOf(const Expression& atom, const Domain& domain);
/// Names what the list begins with, and says why it is not taken.
[[noreturn]] void refuse(const Expression& list);

} // namespace statelens::pddl
