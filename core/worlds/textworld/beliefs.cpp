#include "worlds/textworld/beliefs.h"

#include "support/strings.h"
#include "worlds/textworld/scene.h"

#include <algorithm>
#include <set>
#include <utility>

namespace statelens::textworld {
namespace {

bool names(std::string_view lowerText, std::string_view name) {
    return findWords(lowerText, asciiLower(name)) != std::string_view::npos;
}

/// What the text so far has shown the player.
class Knowledge {
public:
    /// Says whether it learned anything.
    bool observe(const Scene& scene, const std::string& command, const std::string& response) {
        const std::size_t before = seen_.size() + revealed_.size();
        const std::string turn = command + ". " + response;
        noteRoom(scene);
        for (const Thing* thing : scene.objects()) {
            // No description lists what the player starts out carrying.
            if (scene.isAccessible(*thing) && (!thing->isCarried() || names(turn, thing->name))) {
                seen_.emplace(thing->name);
                noteLock(*thing, command, response, turn);
            }
        }
        return seen_.size() + revealed_.size() > before;
    }

    bool knows(const Fact& fact) const {
        const bool isHidden = fact.attribute == "key" || fact.value == "locked" || directionOf(fact.attribute);
        return isHidden ? revealed_.contains(fact) : fact.entity == player || seen_.contains(fact.entity);
    }

private:
    void noteRoom(const Scene& scene) {
        const std::string room(scene.room());
        for (std::size_t side = 0; side < directions.size(); ++side) {
            if (!lastRoom_.empty() && scene[room].exits.at(side).room == lastRoom_) {
                revealed_.insert({lastRoom_, concat(directions.at(side), " of"), room});
                revealed_.insert({room, concat(directions.at((side + 2) % 4), " of"), lastRoom_});
            }
        }
        seen_.insert(lastRoom_ = room);
    }

    void noteLock(const Thing& thing, const std::string& command, const std::string& response,
                  const std::string& turn) {
        if (thing.condition.empty() || !contains(response, "lock")) {
            return;
        }
        const std::string name(thing.name);
        for (const std::string_view sentence : split(response, ". ")) {
            const bool turnsKey = contains(sentence, "you lock ") || contains(sentence, "you unlock ");
            const bool needsKey = contains(sentence, "have to unlock");
            const bool isLocked = names(sentence, "locked");
            if (!(turnsKey || needsKey || isLocked) || !(names(sentence, name) || names(command, name))) {
                continue;
            }
            if (thing.condition == "locked") {
                revealed_.insert({name, "is", "locked"});
            }
            if (!thing.key.empty() && (turnsKey || (needsKey && names(turn, thing.key)))) {
                revealed_.insert({name, "key", std::string(thing.key)});
            }
        }
    }

    std::set<std::string> seen_; ///< things that have been accessible, and rooms that have been visited
    std::set<Fact> revealed_;
    std::string lastRoom_;
};

bool isCurrent(const Scene& scene, const Fact& fact) {
    if (isAboutMap(fact)) {
        return fact.entity == scene.room() || fact.value == scene.room();
    }
    return scene.isAccessible(scene[fact.entity]);
}

} // namespace

void deriveLayers(Transcript& transcript) {
    Knowledge knowledge;
    std::optional<Scene> scene;
    const State* sceneState = nullptr;
    SharedState belief;
    SharedState current;
    for (std::size_t index = 0; index < transcript.steps.size(); ++index) {
        Step& step = transcript.steps[index];
        const State* full = step.state(fullLayer);
        if (index > 0 && isCommand(step.text)) {
            step.states = transcript.steps[index - 1].states;
        } else if (full != nullptr) {
            const bool hasChanged = std::exchange(sceneState, full) != full;
            if (hasChanged) {
                scene.emplace(*full, transcript.background);
            }
            const std::string command = index > 0 ? asciiLower(transcript.steps[index - 1].text) : "";
            if (knowledge.observe(*scene, command, asciiLower(step.text)) || hasChanged) {
                State known;
                State here;
                std::ranges::copy_if(*full, std::back_inserter(known),
                                     [&](const Fact& fact) { return knowledge.knows(fact); });
                std::ranges::copy_if(known, std::back_inserter(here),
                                     [&](const Fact& fact) { return isCurrent(*scene, fact); });
                belief = std::move(known);
                current = std::move(here);
            }
            step.states.emplace(beliefLayer, belief);
            step.states.emplace(currentLayer, current);
        }
    }
}

} // namespace statelens::textworld
