#include "training/probe_questions.h"

#include "training/mention_tokens.h"
#include "training/sources.h"
#include "training/trivial_states.h"

#include <algorithm>
#include <numeric>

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
        for (const FactsByEntity facts(state); const auto& [entity, about] : facts.all()) {
            ++counts[withoutEntity(about)];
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

ProbeQuestion ProbeQuestions::about(const std::string& entity, const TokenIds& source) const {
    if (codec_.isDecoderOnly()) {
        // A mention has not seen the text after it, so the entity is named once more at the end.
        TokenIds name = codec_.tokenizer().encodePlain(codec_.asOneLine(world_.nameInText(entity)));
        name.resize(std::clamp<std::size_t>(name.size(), 1, codec_.targetLength()), codec_.closing());
        return {.candidateSet = setOf(entity), .cue = std::move(name)};
    }
    ProbeQuestion question{mentionTokens(world_, codec_.tokenizer(), entity, source), setOf(entity)};
    if (question.tokens.empty()) {
        question.tokens.resize(source.size());
        std::iota(question.tokens.begin(), question.tokens.end(), 0);
    }
    return question;
}

std::vector<ProbeQuestion> ProbeQuestions::taughtBy(const State& state, const TokenIds& source) const {
    const State facts = world_.canonical(state);
    const FactsByEntity byEntity(facts);
    std::vector<ProbeQuestion> questions;
    for (const std::string& entity : entitiesOf(facts)) {
        const std::vector<State>& candidates = states_.at(setOf(entity));
        if (const auto answer = std::ranges::find(candidates, withoutEntity(byEntity.of(entity)));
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
