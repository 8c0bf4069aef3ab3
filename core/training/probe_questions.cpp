#include "training/probe_questions.h"

#include "training/sources.h"
#include "training/trivial_states.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace statelens {
namespace {

State withEntity(State facts, const std::string& entity) {
    for (Fact& fact : facts) {
        fact.entity = entity;
    }
    return facts;
}

} // namespace

ProbeQuestions::ProbeQuestions(const World& world, const TokenCodec& codec, std::vector<State> commonStates)
    : world_(world), codec_(codec) {
    for (const EntityCandidates& entity : world.stateCandidates()) {
        states_.emplace_back();
        candidateSets_.emplace_back();
        for (const StateCandidate& candidate : entity.candidates) {
            states_.back().push_back(withoutEntity(candidate.facts));
            candidateSets_.back().push_back(codec.source(candidate.phrase));
        }
    }
    if (states_.empty()) {
        // One wording serves all entities, so that the candidates are encoded once.
        candidateSets_.emplace_back();
        for (const State& state : states_.emplace_back(std::move(commonStates))) {
            candidateSets_.back().push_back(codec.source(stateText(world, withEntity(state, "thing"))));
        }
    }
}

std::vector<State> ProbeQuestions::commonStatesOf(const TrainingData& data) {
    constexpr std::size_t mostStates = 256;
    if (!data.world->stateCandidates().empty()) {
        return {};
    }
    std::map<State, std::size_t> counts{{State(), 0}};
    for (const TrainingItem& item : data.train.items) {
        const State state = item.annotated ? data.world->canonical(stateOf(data.train, item, data.layer)) : State();
        for (const std::string& entity : entitiesOf(state)) {
            ++counts[withoutEntity(factsAbout(state, entity))];
        }
    }
    return commonest(counts, mostStates);
}

std::vector<std::string> ProbeQuestions::entitiesIn(const State& annotated) const {
    std::vector<std::string> listed;
    std::ranges::transform(world_.stateCandidates(), std::back_inserter(listed), &EntityCandidates::entity);
    return listed.empty() ? entitiesOf(world_.canonical(annotated)) : listed;
}

std::size_t ProbeQuestions::setOf(const std::string& entity) const {
    return std::ranges::find(world_.stateCandidates(), entity, &EntityCandidates::entity) -
           world_.stateCandidates().begin();
}

std::string ProbeQuestions::mentionOf(const std::string& entity) const {
    if (world_.stateCandidates().empty()) {
        return entity;
    }
    // What the first and the last candidate start with, such as "the first beaker".
    const auto& candidates = world_.stateCandidates().at(setOf(entity)).candidates;
    const std::string& phrase = candidates.front().phrase;
    return std::string(
        trim(std::string_view(phrase.begin(), std::ranges::mismatch(phrase, candidates.back().phrase).in1)));
}

ProbeQuestion ProbeQuestions::about(const std::string& entity, const TokenIds& source) const {
    const Tokenizer& tokenizer = codec_.tokenizer();
    const bool isListed = !world_.stateCandidates().empty();
    const auto endsPhrase = [&](TokenId id) {
        return tokenizer.decode({&id, 1}).find_first_of(",.") != std::string::npos;
    };
    const std::string mention = mentionOf(entity);
    std::set<std::int64_t> places;
    for (const TokenIds& name : {tokenizer.encodePlain(mention), tokenizer.encodePlain(" " + mention)}) {
        for (auto at = source.begin();
             !name.empty() && (at = std::search(at, source.end(), name.begin(), name.end())) != source.end();) {
            // A listed entity is read where the opening describes it, which is the first mention and its whole phrase.
            const auto end = isListed ? std::find_if(at, source.end(), endsPhrase) : at + std::ssize(name);
            if (isListed && !places.empty() && *places.begin() <= at - source.begin()) {
                break;
            }
            std::erase_if(places, [&](std::int64_t) { return isListed; });
            for (; at != end; ++at) {
                places.insert(at - source.begin());
            }
        }
    }
    ProbeQuestion question{{places.begin(), places.end()}, setOf(entity)};
    if (places.empty()) {
        question.tokens.resize(source.size());
        std::iota(question.tokens.begin(), question.tokens.end(), 0);
    }
    return question;
}

std::vector<ProbeQuestion> ProbeQuestions::taughtBy(const State& state, const TokenIds& source) const {
    const State facts = world_.canonical(state);
    std::vector<ProbeQuestion> questions;
    for (const std::string& entity : entitiesOf(facts)) {
        const std::vector<State>& candidates = states_.at(setOf(entity));
        if (const auto answer = std::ranges::find(candidates, withoutEntity(factsAbout(facts, entity)));
            answer != candidates.end()) {
            questions.emplace_back(about(entity, source)).answer = answer - candidates.begin();
        }
    }
    return questions;
}

State ProbeQuestions::factsOf(const std::string& entity, std::size_t candidate) const {
    return withEntity(states_.at(setOf(entity)).at(candidate), entity);
}

} // namespace statelens
