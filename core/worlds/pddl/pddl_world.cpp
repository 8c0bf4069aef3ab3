#include "worlds/pddl/pddl_world.h"

#include "worlds/pddl/pddl_simulator.h"
#include "worlds/pddl/walk_generator.h"
#include "worlds/scone_contexts.h"

#include <algorithm>

namespace statelens::pddl {
namespace {

/// A run may answer about any transcripts of its world's name, so a domain cannot pass for a built-in one of another
/// kind.
std::string worldNameOf(const Domain& domain, Origin origin) {
    const bool isTaken =
        origin == Origin::Files && domain.name != "blocks" && std::ranges::count(domainNames(), domain.name) > 0;
    return (isTaken ? "own-" : "") + domain.name;
}

} // namespace

PddlWorld::PddlWorld(const WorldFiles& files, Origin origin) : PddlWorld(files, origin, Rules(files)) {}

PddlWorld::PddlWorld(const WorldFiles& files, Origin origin, Rules rules)
    : GenericWorld(worldNameOf(rules.domain, origin), currentEdition), rules_(std::move(rules)) {
    if (origin == Origin::Files) {
        setFiles(files);
    }
    simulator_ = std::make_unique<PddlSimulator>(rules_);
    if (!files.problems.empty()) {
        generator_ = std::make_unique<WalkGenerator>(rules_, readProblems(files, rules_.domain));
    }
}

std::string PddlWorld::textOfSteps(const Transcript& transcript, std::size_t first, std::size_t last) const {
    return sconeText(transcript, first, last);
}

State PddlWorld::canonical(const State& state) const {
    State facts;
    for (const Fact& fact : state) {
        if (typeIn(fact, rules_.domain)) {
            continue;
        }
        if (const std::optional<NamedAtom> atom = namedAtomOf(fact, rules_.domain); !atom) {
            facts.push_back(fact);
        } else if (atom->holds && !rules_.wording.predicates[atom->predicate].isHidden) {
            facts.push_back(factOf(rules_.domain.predicates[atom->predicate], atom->names));
        }
    }
    return asSortedSet(std::move(facts));
}

std::string PddlWorld::phraseOf(const Fact& fact) const {
    const std::optional<NamedAtom> atom = namedAtomOf(fact, rules_.domain);
    const SentenceForm* form = atom ? rules_.wording.predicates[atom->predicate].complete() : nullptr;
    return form != nullptr ? form->filled(std::vector<std::string>(atom->names.begin(), atom->names.end()))
                           : GenericWorld::phraseOf(fact);
}

std::optional<Fact> PddlWorld::parsePhrase(std::string_view phrase) const {
    const std::function<bool(std::string_view)> isName = [](std::string_view name) {
        return name == trim(name) && !contains(name, ",");
    };
    // "{1} is on the table" is meant rather than "{1} is on the {2}", since more of the words are its own. Names that
    // the wording knows tell where one ends and the next begins.
    const auto isKnown = [&](std::string_view name) {
        return rules_.wording.namesByPlainForm.contains(plainForm(name));
    };
    std::optional<Fact> best;
    std::pair<std::size_t, std::ptrdiff_t> bestMerit;
    for (std::size_t predicate = 0; predicate < rules_.domain.predicates.size(); ++predicate) {
        const Forms& forms = rules_.wording.predicates[predicate];
        for (const SentenceForm& form : forms.isHidden ? std::span<const SentenceForm>() : forms.written) {
            for (const SentenceForm::Names& names : form.readings(phrase, isName)) {
                const std::pair merit(form.ownLength(), std::ranges::count_if(names, isKnown));
                if (form.namesEveryParameter() && (!best || merit > bestMerit)) {
                    best = factOf(rules_.domain.predicates[predicate], names);
                    bestMerit = merit;
                }
            }
        }
    }
    return best ? best : GenericWorld::parsePhrase(phrase);
}

} // namespace statelens::pddl
