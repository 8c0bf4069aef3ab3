#pragma once

#include "worlds/world_files.h"

#include <map>

namespace statelens::pddl {

inline constexpr std::size_t maxArity = 12;
inline constexpr std::size_t maxVariables = 200; ///< of one action, with the quantified ones
inline constexpr std::size_t maxTypes = 1000;

/// Types are known by their places in Domain::types. Any one of these will do, as in (either a b).
using TypeChoice = std::vector<std::size_t>;

/// A variable of the action, or one of the domain's constants, by its place among those.
struct Term {
    bool isVariable = false;
    std::size_t index = 0;
};

/// Negations are pushed inwards, and "for all" is "there is none for which not", so one search serves both quantifiers.
struct Condition {
    enum class Kind { And, Or, Atom, Equality, Exists };

    Kind kind = Kind::And;
    bool isNegated = false; ///< never of And and Or
    std::size_t predicate = 0;
    std::vector<Term> terms;
    std::vector<std::size_t> quantified;
    std::vector<Condition> parts; ///< those of Exists must all hold
    std::vector<std::size_t> freeVariables;
};

/// For each value of the quantified variables for which the condition holds, the literals and the parts take effect.
struct Effect {
    std::vector<std::size_t> quantified;
    Condition condition; ///< an And
    std::vector<Condition> literals;
    std::vector<Effect> parts;
};

struct Action {
    std::string name;
    std::size_t arity = 0;
    std::vector<TypeChoice> variables; ///< the parameters come first
    Condition precondition;            ///< an And
    Effect effect;
};

struct Predicate {
    std::string name;
    std::vector<TypeChoice> parameters;
    bool isStatic = true; ///< no action changes it
};

struct DeclaredObject {
    std::string spelling;
    TypeChoice types; ///< it has all of them
};

struct Domain {
    std::string name;
    std::vector<std::string> types{"object"};
    std::vector<std::vector<bool>> isKindOf; ///< by type and by its ancestor; each type is a kind of itself
    std::vector<DeclaredObject> constants;
    std::vector<Predicate> predicates;
    std::map<std::string, std::size_t, std::less<>> predicatesByName;
    std::vector<Action> actions;
};

struct Problem {
    struct Fact {
        std::size_t predicate = 0;
        std::vector<std::size_t> objects;
    };

    std::string name;                    ///< its file's
    std::vector<DeclaredObject> objects; ///< the domain's constants come first
    std::vector<Fact> facts;
};

/// What is wrong or not supported is a FileError that names it and its line.
Domain readDomain(const WorldFile& file);
std::vector<Problem> readProblems(const WorldFiles& files, const Domain& domain);
/// Whether the file calls itself a problem, and names no other domain. It need not be whole.
bool isProblemOf(const WorldFile& file, const WorldFile& domain);

} // namespace statelens::pddl
