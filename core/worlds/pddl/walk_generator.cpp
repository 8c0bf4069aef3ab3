#include "worlds/pddl/walk_generator.h"

#include "support/error.h"

#include <set>

namespace statelens::pddl {

WalkGenerator::WalkGenerator(const Rules& rules, const std::vector<Problem>& problems) : rules_(rules) {
    for (const Problem& problem : problems) {
        starts_.push_back(startOf(problem));
    }
}

WalkGenerator::Start WalkGenerator::startOf(const Problem& problem) const {
    Transcript opening{.steps = {{}}};
    std::set<std::string> plainNames;
    for (const DeclaredObject& object : problem.objects) {
        const std::string& name = rules_.wording.nameOf(object.spelling);
        if (plainForm(name).empty() || !plainNames.insert(plainForm(name)).second) {
            throw Error(concat("in the problem ", problem.name, ", a sentence cannot tell \"", name,
                               "\" from another object; give it a name of its own in wording.json"));
        }
        for (const std::size_t type : object.types) {
            opening.background.push_back({name, typeAttribute, rules_.domain.types[type]});
        }
    }
    State facts;
    for (const Problem::Fact& fact : problem.facts) {
        std::vector<std::string_view> names;
        for (const std::size_t object : fact.objects) {
            names.emplace_back(rules_.wording.nameOf(problem.objects[object].spelling));
        }
        const Predicate& predicate = rules_.domain.predicates[fact.predicate];
        facts.push_back(factOf(predicate, names));
        // No text tells such a fact, so an opening that is edited and read anew would lose it.
        if (predicate.isStatic && rules_.wording.predicates[fact.predicate].isHidden) {
            opening.background.push_back(facts.back());
        }
    }
    opening.background = asSortedSet(std::move(opening.background));
    opening.steps.front().states[goldLayer] = std::move(facts);
    return {problem.name, opening.background, situationAt(rules_, objectsOf(rules_, opening), opening, 0)};
}

std::string WalkGenerator::openingOf(const State& state) const {
    std::vector<std::string> phrases;
    for (const Fact& fact : state) {
        const NamedAtom atom = namedAtomOf(fact, rules_.domain).value();
        if (const Forms& forms = rules_.wording.predicates[atom.predicate]; !forms.isHidden) {
            const SentenceForm& form = forms.complete() != nullptr ? *forms.complete() : forms.written.front();
            phrases.push_back(form.filled(std::vector<std::string>(atom.names.begin(), atom.names.end())));
        }
    }
    return phrases.empty() ? "nothing holds." : join(phrases, ", ") + ".";
}

std::optional<Outcome> WalkGenerator::drawMove(const Situation& situation, Random& random) const {
    // A move that changes nothing, such as from a room to itself, is taken only if a few tries find no other.
    constexpr std::size_t mostTries = 8;
    std::optional<Outcome> drawn;
    for (const std::size_t index : random.permutation(rules_.domain.actions.size())) {
        const Action& action = rules_.domain.actions[index];
        Solver solver(action, situation, &random);
        std::size_t tries = 0;
        solver.forEachMove(Binding(action.variables.size(), unbound), [&](Binding& binding) {
            drawn = {{index, binding}, solver.changeOf(binding)};
            return drawn->change == Change() && ++tries < mostTries;
        });
        if (drawn && drawn->change != Change()) {
            break;
        }
    }
    return drawn;
}

std::pair<std::string, Change> WalkGenerator::tell(const Situation& situation, const Outcome& drawn,
                                                   Random& random) const {
    std::pair<std::string, Change> told;
    for (const std::size_t form : random.permutation(rules_.wording.actions[drawn.move.action].written.size())) {
        const std::string sentence = sentenceOf(rules_, situation, drawn.move, form);
        const Interpretation read = interpret(rules_, situation, sentence);
        if (read.outcomes.empty()) {
            throw Error(concat("the wording gives \"", sentence,
                               "\", which the judge cannot read back: ", read.obstacle.reason));
        }
        // If every wording is ambiguous here, the first reading is what replaying would take.
        told = {sentence, read.outcomes.front().change};
        if (read.outcomes.size() == 1) {
            break;
        }
    }
    return told;
}

Transcript WalkGenerator::generate(Random& random, const TranscriptShape& shape) const {
    const Start& start = random.pick(starts_);
    Situation situation = start.situation;
    for (std::size_t move = 0; move < shape.scramble; ++move) {
        if (const std::optional<Outcome> drawn = drawMove(situation, random)) {
            situation = changed(situation, drawn->change);
        }
    }
    // With a problem for each split, no split shares one with another.
    constexpr std::size_t splits = 3;
    Transcript transcript{.group = starts_.size() >= splits ? start.problem : "", .background = start.background};
    const State opening = stateOf(situation);
    transcript.steps.push_back({openingOf(opening), {{goldLayer, opening}}});
    while (transcript.steps.size() <= shape.length) {
        const std::optional<Outcome> drawn = drawMove(situation, random);
        if (!drawn) {
            break;
        }
        auto [sentence, change] = tell(situation, *drawn, random);
        situation = changed(situation, change);
        transcript.steps.push_back({std::move(sentence), {{goldLayer, stateOf(situation)}}});
    }
    if (transcript.steps.size() == 1 && shape.scramble == 0 && starts_.size() == 1) {
        throw Error(concat("no action is possible at the start of the problem ", start.problem));
    }
    return transcript;
}

} // namespace statelens::pddl
