#pragma once

#include "worlds/textworld/facts.h"

namespace statelens::textworld {

struct Exit {
    bool exists = false;
    std::string_view room; ///< empty where the state does not say
    std::string_view door;
};

/// All that a state and a background say about one entity. What they do not say is empty.
struct Thing {
    std::string_view name;
    std::string_view type;
    std::string_view relation; ///< "at", "in" or "on"
    std::string_view holder;
    std::string_view condition; ///< "open", "closed" or "locked"
    std::string_view key;
    bool isEdible = false;
    std::vector<std::string_view> rooms; ///< that a door joins
    std::array<Exit, directions.size()> exits;

    bool isPortable() const { return type == "object" || type == "key" || type == "food"; }
    bool isCarried() const { return holder == inventory; }
};

/// A state arranged for questions. It points into its arguments, which must outlive it.
class Scene {
public:
    Scene(const State& state, const State& background);

    const std::map<std::string_view, Thing>& things() const { return things_; }
    /// An empty Thing for an unknown name.
    const Thing& operator[](std::string_view name) const;
    /// The player's.
    std::string_view room() const { return (*this)[player].holder; }
    bool isAccessible(const Thing& thing) const;
    /// What can be named in a command: neither a room nor the player.
    std::vector<const Thing*> objects() const;

private:
    Thing& add(std::string_view name);
    void take(const Fact& fact);

    std::map<std::string_view, Thing> things_;
};

/// The engine's facts, sorted, with a fact for each exit: a player sees an exit before learning where it leads.
State withExits(State facts, const State& background);

} // namespace statelens::textworld
