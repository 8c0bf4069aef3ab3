#include "worlds/pddl/interpreter.h"

#include "support/strings.h"

#include <algorithm>

namespace statelens::pddl {
namespace {

/// An action, and the objects that a sentence names for it.
std::vector<Move> readingsOf(const Rules& rules, const Objects& objects, const std::string& plain) {
    const std::function<bool(std::string_view)> isObject = [&](std::string_view name) {
        return objects.find(name).has_value();
    };
    std::vector<Move> readings;
    for (std::size_t action = 0; action < rules.domain.actions.size(); ++action) {
        for (const SentenceForm& form : rules.wording.actions[action].plain) {
            for (const SentenceForm::Names& names : form.readings(plain, isObject)) {
                Move& reading = readings.emplace_back(
                    Move{action, Binding(rules.domain.actions[action].variables.size(), unbound)});
                for (std::size_t parameter = 0; parameter < names.size(); ++parameter) {
                    reading.binding[parameter] =
                        names[parameter].empty() ? unbound : objects.find(names[parameter]).value();
                }
            }
        }
    }
    return readings;
}

/// For a sentence that fits no wording with the objects that are here.
Interpretation withoutReading(const Rules& rules, const Objects& objects, const std::string& plain) {
    const auto& elsewhere = rules.wording.namesByPlainForm;
    Interpretation best{.obstacle = {"it fits none of the actions' wordings"}};
    std::size_t fewestUnknown = unbound; // in bytes
    for (const Forms& forms : rules.wording.actions) {
        for (const SentenceForm& form : forms.plain) {
            for (SentenceForm::Names names : form.readings(plain, [](std::string_view) { return true; })) {
                std::erase_if(names, [&](std::string_view name) { return name.empty() || objects.find(name); });
                const auto unknown =
                    std::ranges::find_if(names, [&](std::string_view name) { return !elsewhere.contains(name); });
                if (unknown == names.end() && !names.empty()) {
                    return {Verdict::Incoherent, {}, absenceOf(elsewhere.find(names.front())->second)};
                }
                std::size_t bytes = 0;
                for (const std::string_view name : names) {
                    bytes += name.size();
                }
                if (unknown != names.end() && bytes < fewestUnknown) {
                    fewestUnknown = bytes;
                    best.obstacle.reason = concat("nothing here is called \"", *unknown, '"');
                }
            }
        }
    }
    return best;
}

void addOutcomes(const Action& action, const Situation& situation, const Move& reading,
                 std::vector<Outcome>& outcomes) {
    // Omitted parameters may have very many values, and a few of them show whether the outcome depends on those.
    constexpr std::size_t mostTried = 200;
    std::size_t tried = 0;
    Solver solver(action, situation);
    solver.forEachMove(reading.binding, [&](Binding& binding) {
        if (Change change = solver.changeOf(binding); std::ranges::count(outcomes, change, &Outcome::change) == 0) {
            outcomes.push_back({{reading.action, binding}, std::move(change)});
        }
        return ++tried < mostTried;
    });
}

} // namespace

Interpretation interpret(const Rules& rules, const Situation& situation, std::string_view sentence) {
    constexpr std::size_t longest = 2000;
    if (sentence.size() > longest) {
        return {.obstacle = {concat("it is longer than ", longest, " bytes")}};
    }
    const std::string plain = plainForm(sentence);
    const std::vector<Move> readings = readingsOf(rules, *situation.objects, plain);
    if (readings.empty()) {
        return withoutReading(rules, *situation.objects, plain);
    }
    Interpretation meant{Verdict::Coherent};
    for (const Move& reading : readings) {
        if (const Action& action = rules.domain.actions[reading.action];
            !wrongTypeIn(rules, situation, action, reading.binding)) {
            addOutcomes(action, situation, reading, meant.outcomes);
        }
    }
    if (!meant.outcomes.empty()) {
        return meant;
    }
    std::vector<Obstacle> obstacles;
    for (const Move& reading : readings) {
        const Action& action = rules.domain.actions[reading.action];
        const std::optional<Obstacle> ofType = wrongTypeIn(rules, situation, action, reading.binding);
        obstacles.push_back(ofType ? *ofType : obstacleTo(rules, situation, action, reading.binding));
    }
    return {Verdict::Incoherent, {}, std::ranges::min(obstacles, {}, &Obstacle::size)};
}

std::string sentenceOf(const Rules& rules, const Situation& situation, const Move& move, std::size_t form) {
    std::vector<std::string> names;
    for (const std::size_t object : std::span(move.binding).first(rules.domain.actions[move.action].arity)) {
        names.push_back(situation.objects->nameOf(object));
    }
    return rules.wording.actions[move.action].written.at(form).filled(names);
}

} // namespace statelens::pddl
