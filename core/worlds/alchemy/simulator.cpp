#include "worlds/alchemy/simulator.h"

#include "worlds/alchemy/wording.h"

namespace statelens::alchemy {

std::optional<std::string> obstacleTo(const Action& action, const Bench& bench) {
    const Beaker& source = bench.at(action.source);
    const Beaker& target = bench.at(action.target);
    if (source.empty()) {
        return beakerName(action.source) + " is empty";
    }
    if (action.units > source.size()) {
        return beakerName(action.source) + " holds only " + unitCount(source.size()) + ", not " +
               std::to_string(action.units);
    }
    if (action.kind == ActionKind::Mix && coloursIn(source).size() < 2) {
        return beakerName(action.source) + " holds only " + std::string(nameOf(source.front())) +
               ", and mixing takes two colours";
    }
    if (action.kind == ActionKind::Pour && action.source == action.target) {
        return beakerName(action.source) + " cannot be poured into itself";
    }
    if (action.kind == ActionKind::Pour && target.size() + action.units > beakerCapacity) {
        return beakerName(action.target) + " would overflow: it holds " + unitCount(target.size()) + " of " +
               std::to_string(beakerCapacity) + " and would get " + std::to_string(action.units) + " more";
    }
    return std::nullopt;
}

Bench after(const Action& action, Bench bench) {
    Beaker& source = bench.at(action.source);
    if (action.kind == ActionKind::Mix) {
        source.assign(source.size(), Colour::Brown);
    }
    // Units leave from the top, so a pour lands in reverse order.
    for (std::size_t unit = 0; unit < action.units; ++unit) {
        if (action.kind == ActionKind::Pour) {
            bench.at(action.target).push_back(source.back());
        }
        source.pop_back();
    }
    return bench;
}

std::vector<Action> possibleActions(const Bench& bench) {
    std::vector<Action> actions;
    for (std::size_t source = 0; source < beakerCount; ++source) {
        const std::size_t volume = bench[source].size();
        for (std::size_t units = 1; units <= volume; ++units) {
            actions.push_back({ActionKind::Drain, source, source, units});
        }
        for (std::size_t target = 0; target < beakerCount; ++target) {
            if (volume > 0 && target != source && volume + bench[target].size() <= beakerCapacity) {
                actions.push_back({ActionKind::Pour, source, target, volume});
            }
        }
        if (coloursIn(bench[source]).size() > 1) {
            actions.push_back({ActionKind::Mix, source, source, 0});
        }
    }
    return actions;
}

std::optional<Action> actionBetween(const Bench& before, const Bench& next) {
    Action action{.kind = ActionKind::Mix};
    std::optional<std::size_t> receiver;
    for (std::size_t position = 0; position < beakerCount; ++position) {
        if (next[position].size() > before[position].size()) {
            receiver = position;
        } else if (next[position] != before[position]) {
            action.source = position;
            action.units = before[position].size() - next[position].size();
        }
    }
    action.target = receiver.value_or(action.source);
    if (action.units > 0) {
        action.kind = receiver ? ActionKind::Pour : ActionKind::Drain;
    }
    return !obstacleTo(action, before) && after(action, before) == next ? std::optional(action) : std::nullopt;
}

} // namespace statelens::alchemy
