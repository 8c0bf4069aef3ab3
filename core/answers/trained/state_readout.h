#pragma once

#include "answers/fact_probabilities.h"

namespace statelens {

/// The codec and the world must outlive the result.
PhraseTokens phraseTokensOf(const TokenCodec& codec, const World& world, const StateFormat& format);

/// Reads states out of a model in the format that it was taught. The arguments must outlive it.
class StateReadout {
public:
    StateReadout(const LanguageModel& language, const World& world, StateFormat format);

    /// Scores each entity's candidates, which the domain must list.
    std::vector<StatePrediction> choose(const ContextBatch& batch, std::size_t alternatives) const;
    /// Decodes the states greedily. `candidates` is needed only for alternatives.
    std::vector<StateAnswer> write(const ContextBatch& batch, const StateWishes& wishes, Matching matching,
                                   const FactCandidates* candidates) const;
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
    std::vector<double> probabilitiesOf(const ContextBatch& batch, const std::vector<TokenIds>& written) const;

    const LanguageModel& language_;
    const World& world_;
    StateFormat format_;
    std::vector<EntityTokens> entities_;
};

} // namespace statelens
