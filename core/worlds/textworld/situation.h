#pragma once

#include "worlds/textworld/game_rules.h"

namespace statelens::textworld {

/// A game after one step: how things are, and what the player knows. The transcript must outlive it.
class Situation {
public:
    /// The step must have the layer `full`.
    Situation(const Transcript& transcript, std::size_t step);

    /// Whether the transcript has what a Situation needs.
    static bool isKnown(const Transcript& transcript, std::size_t step);

    struct Attempt {
        Command command;
        std::optional<Obstacle> obstacle;
    };

    /// The reading of the text that comes closest to being possible; nothing if it is not a command.
    std::optional<Attempt> attempt(std::string_view text) const;
    /// Whether the player could not have known of the attempt's obstacle.
    bool excuses(const Attempt& attempt) const;

    /// Whether the player believes this now, or has at any step so far.
    bool believes(const Fact& fact) const;
    bool hasBelieved(const Fact& fact) const;
    /// The things that the player knows of.
    std::vector<const Thing*> knownThings() const;

    const State& state() const { return state_; }
    const Scene& scene() const { return scene_; }

private:
    std::vector<const Thing*> thingsMeant(const std::string& noun) const;
    std::vector<std::string> impliedOthers(Verb verb, const Thing& object) const;
    std::string lastNoun() const;
    int distanceFromPossible(const Attempt& attempt) const;

    const Transcript& transcript_;
    std::size_t step_;
    const State& state_;
    Scene scene_;
};

} // namespace statelens::textworld
