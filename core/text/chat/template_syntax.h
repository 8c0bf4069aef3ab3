#pragma once

#include "support/json.h"

#include <string>
#include <vector>

/// A model's chat format is a Jinja template. This is the part of that language which such templates use.
namespace statelens::jinja {

struct Expression {
    enum class Kind { Literal, Variable, List, Member, Slice, Call, Filter, Test, Operator, Choice };

    Kind kind = Kind::Literal;
    std::string name; ///< of the variable, filter, test or operator
    /// The operands. A call's, filter's or test's arguments follow its subject. A choice has its condition first.
    std::vector<Expression> parts;
    Json value;
    std::string keyword; ///< if it is an argument that is given by name
};

struct Statement {
    enum class Kind { Text, Output, If, For, Set, Macro };

    Kind kind = Kind::Text;
    std::string text;
    std::vector<std::string> names; ///< the loop's variable; a variable and perhaps its member; or the macro
    /// An If has a condition for each body but that of "else". A macro has its parameters, as a call would give them.
    std::vector<Expression> expressions;
    std::vector<std::vector<Statement>> bodies;
};

using Template = std::vector<Statement>;

/// Blanks round tags are dropped as Transformers has it. Throws an Error that names what it does not know.
Template parseTemplate(std::string_view source);

} // namespace statelens::jinja
