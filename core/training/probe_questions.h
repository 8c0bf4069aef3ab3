#pragma once

#include "models/learner.h"
#include "training/token_codec.h"
#include "training/training_data.h"

namespace statelens {

/// The states among which a linear probe chooses, and where it looks for each entity. The arguments must outlive it.
class ProbeQuestions {
public:
    /// `commonStates` are the candidates in a domain that lists none; they have "" for their entity.
    ProbeQuestions(const World& world, const TokenCodec& codec, std::vector<State> commonStates);

    /// The states that entities most often have in the training data, at most 256.
    static std::vector<State> commonStatesOf(const TrainingData& data);

    const std::vector<std::vector<TokenIds>>& candidateSets() const { return candidateSets_; }
    /// The domain's entities if it lists them, and otherwise those of the annotated state.
    std::vector<std::string> entitiesIn(const State& annotated) const;
    ProbeQuestion about(const std::string& entity, const TokenIds& source) const;
    /// With their answers. An entity whose state is no candidate is left out.
    std::vector<ProbeQuestion> taughtBy(const State& state, const TokenIds& source) const;
    State factsOf(const std::string& entity, std::size_t candidate) const;

private:
    std::size_t setOf(const std::string& entity) const;

    const World& world_;
    const TokenCodec& codec_;
    std::vector<std::vector<State>> states_; ///< by set, without their entity
    std::vector<std::vector<TokenIds>> candidateSets_;
};

} // namespace statelens
