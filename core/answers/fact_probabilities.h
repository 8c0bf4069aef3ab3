#pragma once

#include "answers/context_batches.h"
#include "answers/written_state.h"
#include "training/attribute_values.h"

namespace statelens {

/// One fact of an answer, and the others that could have stood in its place.
struct WeighedFact {
    double probability = 0;
    std::vector<std::pair<Fact, double>> rivals;
};

/// An entity's probability is the product over its facts, and an alternative changes one of them. An entity with a
/// fact that is not weighed has neither.
StatePrediction predictionOf(const State& facts, const std::map<Fact, WeighedFact>& weighed, std::size_t alternatives);

/// What else an answer could have said. It never looks at a gold state. The world must outlive it.
class FactCandidates {
public:
    FactCandidates(const World& world, const AttributeValues& values);

    /// The phrase itself, and then the same with each other state that the domain lists for its entity, or with each
    /// other value that its attribute has in the training data. The phrase must have been read.
    std::vector<WrittenPhrase> of(const WrittenPhrase& phrase) const;
    /// The phrase with a value that is none, which shows where its value begins. It is empty if there is no such
    /// phrase.
    std::string withoutValue(const WrittenPhrase& phrase) const;

private:
    std::string reworded(const WrittenPhrase& phrase, const Fact& other) const;

    const World& world_;
    AttributeValues values_; ///< by the attribute's loose form
};

/// How a model writes the phrases of a state.
struct PhraseTokens {
    TokenIds opening;
    /// A phrase with what closes it, as in TokenCodec::statePiece().
    std::function<TokenIds(std::string_view phrase, PiecePlace place)> piece;
    /// How many tokens can follow the batch's context of this number.
    std::function<std::size_t(std::size_t context)> room;
    DecoderRole decoder = DecoderRole::Main;
};

/// Scores each fact's candidates where the model wrote that fact. `states` has one for each context of the batch.
std::vector<StatePrediction> weighStates(const Model& model, const ContextBatch& batch,
                                         std::span<const WrittenState> states, const PhraseTokens& tokens,
                                         const FactCandidates& candidates, std::size_t alternatives);

} // namespace statelens
