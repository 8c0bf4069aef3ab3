#include "worlds/pddl/situation.h"

#include "support/lists.h"
#include <algorithm>
#include <numeric>

namespace statelens::pddl {
namespace {

Atoms without(const Atoms& atoms, const Atoms& others) {
    Atoms rest;
    std::ranges::set_difference(atoms, others, std::back_inserter(rest));
    return rest;
}

Atoms together(const Atoms& atoms, const Atoms& others) {
    Atoms all;
    std::ranges::set_union(atoms, others, std::back_inserter(all));
    return all;
}

} // namespace

Atoms asAtoms(std::vector<Atom> atoms) {
    std::ranges::sort(atoms);
    atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
    return atoms;
}

Objects::Objects(const Rules& rules, std::span<const State* const> facts) : domain_(rules.domain) {
    // Actions know a constant by its place, so each has one even if two are called alike.
    for (const DeclaredObject& constant : domain_.constants) {
        const std::string& name = rules.wording.nameOf(constant.spelling);
        places_.emplace(plainForm(name), objects_.size());
        objects_.push_back({name, constant.types});
    }
    for (const State* state : facts) {
        for (const Fact& fact : state != nullptr ? std::span(*state) : std::span<const Fact>()) {
            if (const auto type = typeIn(fact, domain_)) {
                appendOnce(named(trim(fact.entity)).given, *type);
            } else if (const auto atom = namedAtomOf(fact, domain_)) {
                for (std::size_t place = 0; place < atom->names.size(); ++place) {
                    const TypeChoice& types = domain_.predicates[atom->predicate].parameters[place];
                    appendOnce(named(atom->names[place]).inferred, types.size() == 1 ? types.front() : 0);
                }
            }
        }
    }
    sortByName();
    rankEntities();
}

Objects::Object& Objects::named(std::string_view name) {
    if (const auto found = places_.find(name); found != places_.end()) {
        return objects_[found->second];
    }
    const auto [entry, isNew] = places_.emplace(plainForm(name), objects_.size());
    const std::size_t place = entry->second;
    places_.emplace(name, place);
    return isNew ? objects_.emplace_back(Object{std::string(name)}) : objects_[place];
}

/// The first reading of an ambiguous sentence must not depend on the order of a file's facts.
void Objects::sortByName() {
    std::vector<std::size_t> order(objects_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(std::span(order).subspan(domain_.constants.size()), {},
                      [&](std::size_t place) -> const std::string& { return objects_[place].name; });
    std::vector<Object> sorted;
    std::vector<std::size_t> newPlaces(order.size());
    for (const std::size_t place : order) {
        newPlaces[place] = sorted.size();
        sorted.push_back(std::move(objects_[place]));
    }
    objects_ = std::move(sorted);
    for (auto& [name, place] : places_) {
        place = newPlaces[place];
    }
}

void Objects::rankEntities() {
    const auto nameAt = [&](std::size_t place) { return place < size() ? nameOf(place) : std::string(wholeWorld); };
    std::vector<std::size_t> order(size() + 1);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, nameAt);
    entityRanks_.resize(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        entityRanks_[order[rank]] = rank;
    }
}

std::optional<std::size_t> Objects::find(std::string_view name) const {
    const auto found = places_.find(name);
    return found == places_.end() ? std::nullopt : std::optional(found->second);
}

bool Objects::isOf(std::size_t object, const TypeChoice& types) const {
    const Object& own = objects_[object];
    return std::ranges::any_of(types, [&](std::size_t wanted) {
        const auto isWanted = [&](std::size_t type) { return domain_.isKindOf[type][wanted]; };
        const auto allowsWanted = [&](std::size_t type) { return domain_.isKindOf[wanted][type]; };
        return own.given.empty()
                   ? std::ranges::any_of(own.inferred, isWanted) || std::ranges::all_of(own.inferred, allowsWanted)
                   : std::ranges::any_of(own.given, isWanted);
    });
}

std::string Objects::firstOfUnsureType() const {
    for (std::size_t object = 0; object < objects_.size(); ++object) {
        const Object& own = objects_[object];
        for (std::size_t type = 0; own.given.empty() && type < domain_.types.size(); ++type) {
            const auto implies = [&](std::size_t inferred) { return domain_.isKindOf[inferred][type]; };
            if (isOf(object, {type}) && std::ranges::none_of(own.inferred, implies)) {
                return own.name;
            }
        }
    }
    return "";
}

std::optional<Atoms> Objects::atomsOf(const State& facts) const {
    std::vector<Atom> atoms;
    atoms.reserve(facts.size());
    for (const Fact& fact : facts) {
        const std::optional<NamedAtom> named = typeIn(fact, domain_) ? std::nullopt : namedAtomOf(fact, domain_);
        if (!named || !named->holds) {
            continue;
        }
        Atom& atom = atoms.emplace_back(Atom{static_cast<std::uint32_t>(named->predicate)});
        for (std::size_t place = 0; place < named->names.size(); ++place) {
            std::optional<std::size_t> object = find(named->names[place]);
            object = object ? object : find(plainForm(named->names[place]));
            if (!object) {
                return std::nullopt;
            }
            atom.objects.at(place) = static_cast<std::uint32_t>(*object);
        }
    }
    return asAtoms(std::move(atoms));
}

State Objects::stateOf(const Atoms& atoms) const {
    // Sorting facts by their words would take most of the judge's time, so the atoms are put in that order by numbers.
    std::vector<std::pair<std::size_t, const Atom*>> ordered;
    ordered.reserve(atoms.size());
    for (const Atom& atom : atoms) {
        const bool isAboutWorld = domain_.predicates[atom.predicate].parameters.empty();
        ordered.emplace_back(entityRanks_[isAboutWorld ? size() : atom.objects.front()], &atom);
    }
    std::ranges::sort(ordered, [&](const auto& one, const auto& other) {
        if (one.first != other.first) {
            return one.first < other.first;
        }
        return std::tie(domain_.predicates[one.second->predicate].name, one.second) <
               std::tie(domain_.predicates[other.second->predicate].name, other.second);
    });
    State facts;
    facts.reserve(atoms.size());
    std::vector<std::string_view> names;
    for (const auto& [rank, atom] : ordered) {
        const Predicate& predicate = domain_.predicates[atom->predicate];
        names.clear();
        for (const std::uint32_t object : std::span(atom->objects).first(predicate.parameters.size())) {
            names.emplace_back(nameOf(object));
        }
        facts.push_back(factOf(predicate, names));
    }
    return asSortedSet(std::move(facts));
}

bool Situation::holds(const Atom& atom) const {
    return std::ranges::binary_search(atoms, atom);
}

Situation changed(const Situation& situation, const Change& change) {
    return {situation.objects, together(without(situation.atoms, change.removed), change.added), situation.unstated};
}

State stateOf(const Situation& situation) {
    return situation.objects->stateOf(without(situation.atoms, situation.unstated));
}

std::shared_ptr<const Objects> objectsOf(const Rules& rules, const Transcript& transcript) {
    return std::make_shared<Objects>(rules,
                                     std::array{&transcript.background, transcript.steps.front().state(goldLayer)});
}

Situation situationAt(const Rules& rules, std::shared_ptr<const Objects> objects, const Transcript& transcript,
                      std::size_t step) {
    const State* opening = transcript.steps.front().state(goldLayer);
    const State* state = transcript.steps.at(step).state(goldLayer);
    std::optional<Atoms> stated = objects->atomsOf(*state);
    if (!stated) {
        objects = std::make_shared<Objects>(rules, std::array{&transcript.background, opening, state});
        stated = objects->atomsOf(*state);
    }
    const Atoms background = objects->atomsOf(transcript.background).value();
    // Annotations often leave out what never changes, or what is never put into words.
    Atoms lasting = together(background, opening != nullptr ? objects->atomsOf(*opening).value() : Atoms());
    std::erase_if(lasting, [&](const Atom& atom) { return !rules.domain.predicates[atom.predicate].isStatic; });
    return {objects, together(stated.value(), step == 0 ? background : lasting), without(lasting, stated.value())};
}

} // namespace statelens::pddl
