#pragma once

#include "worlds/pddl/facts.h"

#include <array>
#include <cstdint>
#include <unordered_map>

namespace statelens::pddl {

/// A predicate with its objects, each by its place. The unused places are 0.
struct Atom {
    std::uint32_t predicate = 0;
    std::array<std::uint32_t, maxArity> objects{};

    auto operator<=>(const Atom&) const = default;
};

/// Sorted, and each once.
using Atoms = std::vector<Atom>;
Atoms asAtoms(std::vector<Atom> atoms);

/// The objects that some facts name. The domain's constants come first, and the others follow by name.
class Objects {
public:
    Objects(const Rules& rules, std::span<const State* const> facts);

    std::size_t size() const { return objects_.size(); }
    const std::string& nameOf(std::size_t object) const { return objects_[object].name; }
    /// By a name as it is spelled in a fact, or in plainForm().
    std::optional<std::size_t> find(std::string_view name) const;
    /// An object whose type is not given may be any that its facts allow.
    bool isOf(std::size_t object, const TypeChoice& types) const;
    /// The first for which that is more than one type; empty if there is none.
    std::string firstOfUnsureType() const;

    /// The atoms that hold by these facts. Nothing if one names another object.
    std::optional<Atoms> atomsOf(const State& facts) const;
    State stateOf(const Atoms& atoms) const;

private:
    struct Object {
        std::string name;
        std::vector<std::size_t> given;    ///< its types
        std::vector<std::size_t> inferred; ///< those of the places that it has in facts
    };
    struct TextHash {
        using is_transparent = void;
        std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
    };

    Object& named(std::string_view name);
    void sortByName();
    void rankEntities();

    const Domain& domain_;
    std::vector<Object> objects_;
    std::vector<std::size_t> entityRanks_; ///< in the order of names, for each object and then for the whole world
    std::unordered_map<std::string, std::size_t, TextHash, std::equal_to<>> places_;
};

/// What holds at one moment.
struct Situation {
    std::shared_ptr<const Objects> objects;
    Atoms atoms;
    Atoms unstated; ///< those of them that only the background or the opening gives, and that no action changes

    bool holds(const Atom& atom) const;
};

/// What an action does. It adds only what did not hold, and removes only what did.
struct Change {
    Atoms added;
    Atoms removed;

    bool operator==(const Change&) const = default;
};

Situation changed(const Situation& situation, const Change& change);
/// Without the unstated atoms.
State stateOf(const Situation& situation);

/// The objects that a transcript's background and opening name.
std::shared_ptr<const Objects> objectsOf(const Rules& rules, const Transcript& transcript);
/// The step must have a gold state. `objects` are the transcript's; a state that names others gets a list of its own.
Situation situationAt(const Rules& rules, std::shared_ptr<const Objects> objects, const Transcript& transcript,
                      std::size_t step);

} // namespace statelens::pddl
