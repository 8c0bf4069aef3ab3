#pragma once

#include "training/language_model.h"
#include "worlds/world.h"

namespace statelens {

struct StateAlternative {
    State facts; ///< canonical
    /// Of the whole phrase, given the words that name the entity. Absent where the state was decoded freely.
    std::optional<double> probability;
};

struct EntityPrediction {
    std::string entity;
    std::vector<StateAlternative> alternatives; ///< best first; never empty
};

using StatePrediction = std::vector<EntityPrediction>;

/// Each entity's best alternative.
State bestState(const StatePrediction& prediction);

/// Contexts that were encoded together.
struct ContextBatch {
    Contexts contexts;
    std::size_t first = 0; ///< among all that were asked about
    std::size_t size = 0;
    std::stop_token stop;
};

/// Reads states out of a model in the format that it was taught. The arguments must outlive it.
class StateReadout {
public:
    StateReadout(const LanguageModel& language, const World& world, StateFormat format);

    /// Scores each entity's candidates where the domain lists them, and decodes the state otherwise.
    std::vector<StatePrediction> predict(const ContextBatch& batch, std::size_t alternatives) const;
    std::vector<ParsedState> decode(const ContextBatch& batch) const;
    /// The greedy states, each with the probability of its whole text.
    std::vector<StateAlternative> decodeWithProbability(const ContextBatch& batch) const;
    /// From the target's opening to the state's closing token.
    std::vector<TokenIds> greedyTokens(const ContextBatch& batch) const;

private:
    struct EntityTokens {
        TokenIds naming; ///< what all of the candidates start with
        std::vector<TokenIds> rests;
        std::ptrdiff_t longestRest = 0;
    };

    /// Appends the entities from `begin` to `end` to each prediction, and the last one's best phrase to each prefix.
    void rank(const ContextBatch& batch, std::size_t begin, std::size_t end, std::size_t alternatives,
              std::vector<TokenIds>& prefixes, std::vector<StatePrediction>& predictions) const;
    TokenIds prefixFor(const EntityTokens& entity, TokenIds earlier) const;
    std::size_t longestState() const;

    const LanguageModel& language_;
    const World& world_;
    StateFormat format_;
    std::vector<EntityTokens> entities_;
};

} // namespace statelens
