#pragma once

#include "worlds/textworld/game_rules.h"

namespace statelens::textworld {

/// A game after one step: how things are, and what the player knows. The transcript must outlive it.
class Situation {
public:
    struct Attempt {
        Command command;
        std::optional<Obstacle> obstacle;
    };

    /// The step must have the layer `full`.
    Situation(const Transcript& transcript, std::size_t step);

    /// The situation after one more command of the same line, which need not be possible.
    Situation after(const Attempt& attempt) const;

    /// Whether the transcript has what a Situation needs.
    static bool isKnown(const Transcript& transcript, std::size_t step);

    /// The reading of the text that comes closest to being possible; nothing if it is not a command.
    std::optional<Attempt> attempt(std::string_view text) const;
    /// The commands in a line. A thing's name can hold what would part them, as "salt and pepper" does.
    std::vector<std::string> commandsIn(std::string_view line) const;
    /// Whether the player could not have known of the attempt's obstacle.
    bool excuses(const Attempt& attempt) const;

    /// Whether the player believes this now, or has at any step so far.
    bool believes(const Fact& fact) const;
    bool hasBelieved(const Fact& fact) const;
    /// The things that the player knows of.
    std::vector<const Thing*> knownThings() const;

    const State& state() const { return *state_; }
    const Scene& scene() const { return scene_; }

private:
    Situation(const Transcript& transcript, std::size_t step, SharedState state, std::string lastNoun);

    std::vector<const Thing*> thingsMeant(const std::string& noun) const;
    std::vector<std::string> impliedOthers(Verb verb, const Thing& object) const;
    std::string lastNoun() const;
    int distanceFromPossible(const Attempt& attempt) const;

    const Transcript* transcript_;
    std::size_t step_;
    SharedState state_;
    Scene scene_;
    std::string lastNounInLine_; ///< empty until a command of the line has named a thing
};

} // namespace statelens::textworld
