#pragma once

#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace statelens {

inline const std::string goldLayer = "gold";

struct Fact {
    std::string entity;
    std::string attribute;
    std::string value;

    auto operator<=>(const Fact&) const = default;
};

using State = std::vector<Fact>;

/// A state that steps can hold in common, since most steps of a game change nothing.
class SharedState {
public:
    SharedState(State facts = {}) : facts_(std::make_shared<const State>(std::move(facts))) {}

    const State& operator*() const { return *facts_; }
    const State* get() const { return facts_.get(); }
    bool operator==(const SharedState& other) const { return facts_ == other.facts_ || *facts_ == *other.facts_; }

private:
    std::shared_ptr<const State> facts_;
};

struct Step {
    std::string text;
    /// The facts that hold after this step, by layer. A missing layer is not annotated; an empty one has no facts.
    std::map<std::string, SharedState> states;
    /// Sentences that the source says can, or cannot, come next.
    std::vector<std::string> valid;
    std::vector<std::string> invalid;
    /// A JSON object with the fields that StateLens does not know, kept so that converting loses nothing; or empty.
    std::string otherFields;

    /// Null where the layer is not annotated.
    const State* state(const std::string& layer) const;
    bool operator==(const Step&) const = default;
};

class World;

/// A world that was read from files. The transcripts that belong to it own it together.
struct OwnWorld {
    std::shared_ptr<const World> world;
    std::string fingerprint; ///< of its files

    bool operator==(const OwnWorld& other) const { return fingerprint == other.fingerprint; }
};

struct Transcript {
    std::string id;
    std::string domain = "generic";
    std::string split; ///< empty when the source names none
    std::vector<Step> steps;
    /// Transcripts of one game or story have the same group, and are never split apart. Empty for one on its own.
    std::string group;
    /// What a simulator needs and no state words, such as which things are doors.
    State background;
    /// Marks an implausible story: the step at which it stops making sense, where its group's plausible story does not.
    std::optional<std::size_t> breakpoint;
    bool isRepeat = false;   ///< of an earlier transcript, so that it counts once
    std::string otherFields; ///< as in Step
    OwnWorld own;            ///< empty where the domain is a built-in one

    bool operator==(const Transcript&) const = default;
};

/// Sorted, and each fact once.
State asSortedSet(State facts);

/// The entities in order of first appearance.
std::vector<std::string> entitiesOf(const State& state);
std::vector<std::string> entitiesOf(const Transcript& transcript, const std::string& layer);
/// The entity's facts, sorted, so that two results can be compared.
State factsAbout(const State& state, const std::string& entity);

/// The same for all entities at once, which takes one pass over a state however many it has.
class FactsByEntity {
public:
    explicit FactsByEntity(const State& state = {});

    /// Empty for an entity that the state does not name.
    const State& of(const std::string& entity) const;
    const std::map<std::string, State>& all() const { return facts_; }

private:
    std::map<std::string, State> facts_;
    State none_;
};

} // namespace statelens
