#include "answers/trained/state_readout.h"

#include <algorithm>
#include <cmath>

namespace statelens {

PhraseTokens phraseTokensOf(const TokenCodec& codec, const World& world, const StateFormat& format) {
    const StateWording wording{world.phraseDelimiter(), format.marked};
    return {codec.stateOpening(format.marked),
            [&codec, wording](std::string_view phrase, PiecePlace place) {
                return codec.statePiece(phrase, place, wording);
            },
            [&codec](std::size_t) { return codec.targetLength(); }, format.decoder};
}

StateReadout::StateReadout(const LanguageModel& language, const World& world, StateFormat format)
    : language_(language), world_(world), format_(format) {
    const auto& listed = world.stateCandidates();
    const StateWording wording{world.phraseDelimiter(), format.marked};
    for (std::size_t index = 0; index < listed.size(); ++index) {
        // In a shuffled state any entity can come first, so each is asked about there.
        const PiecePlace place{format.shuffled || index == 0, !format.shuffled && index + 1 == listed.size()};
        EntityTokens& entity = entities_.emplace_back();
        for (const StateCandidate& candidate : listed[index].candidates) {
            entity.rests.push_back(language.codec.statePiece(candidate.phrase, place, wording));
        }
        const auto [lowest, highest] = std::ranges::minmax(entity.rests);
        entity.naming.assign(lowest.begin(), std::min(std::ranges::mismatch(lowest, highest).in1, lowest.end() - 1));
        for (TokenIds& rest : entity.rests) {
            rest.erase(rest.begin(), rest.begin() + std::ssize(entity.naming));
            entity.longestRest = std::max(entity.longestRest, std::ssize(rest));
        }
    }
}

std::vector<StatePrediction> StateReadout::choose(const ContextBatch& batch, std::size_t alternatives) const {
    std::vector<StatePrediction> predictions(batch.size);
    std::vector<TokenIds> prefixes(batch.size, language_.codec.stateOpening(format_.marked));
    // In a fixed order, an entity is only ever seen after the earlier ones, for which the model's own best stand in.
    const std::size_t together = format_.shuffled ? entities_.size() : 1;
    for (std::size_t begin = 0; begin < entities_.size(); begin += together) {
        rank(batch, begin, begin + together, std::max<std::size_t>(alternatives, 1), prefixes, predictions);
    }
    return predictions;
}

void StateReadout::rank(const ContextBatch& batch, std::size_t begin, std::size_t end, std::size_t alternatives,
                        std::vector<TokenIds>& prefixes, std::vector<StatePrediction>& predictions) const {
    std::vector<CandidateSet> sets;
    for (std::size_t context = 0; context < batch.size; ++context) {
        for (std::size_t entity = begin; entity < end; ++entity) {
            sets.push_back({context, prefixFor(entities_[entity], prefixes[context]), entities_[entity].rests});
        }
    }
    const auto ranked =
        language_.model.best(batch.contexts, sets, alternatives, {.decoder = format_.decoder, .stop = batch.stop});
    for (std::size_t index = 0; index < sets.size(); ++index) {
        const CandidateSet& set = sets[index];
        const EntityCandidates& listed = world_.stateCandidates()[begin + index % (end - begin)];
        EntityPrediction prediction{listed.entity};
        for (const ScoredCandidate& scored : ranked[index]) {
            prediction.alternatives.push_back({listed.candidates[scored.index].facts, std::exp(scored.logProbability)});
        }
        predictions[set.context].push_back(std::move(prediction));
        prefixes[set.context] = joined(set.prefix, set.candidates[ranked[index].front().index]);
    }
}

TokenIds StateReadout::prefixFor(const EntityTokens& entity, TokenIds earlier) const {
    // Where a whole state is too long for the model, of which a warning tells, the first answers make room.
    const auto opening = std::ssize(language_.codec.stateOpening(format_.marked));
    const auto excess = std::ssize(earlier) + std::ssize(entity.naming) + entity.longestRest -
                        static_cast<std::ptrdiff_t>(language_.codec.targetLength());
    const auto dropped = std::clamp<std::ptrdiff_t>(excess, 0, std::ssize(earlier) - opening);
    earlier.erase(earlier.begin() + opening, earlier.begin() + opening + dropped);
    return joined(std::move(earlier), entity.naming);
}

std::size_t StateReadout::longestState() const {
    std::size_t tokens = 0;
    for (const EntityTokens& entity : entities_) {
        tokens += 1 + entity.naming.size() + entity.longestRest;
    }
    return entities_.empty() ? language_.codec.targetLength() : tokens;
}

std::vector<TokenIds> StateReadout::greedyTokens(const ContextBatch& batch) const {
    const TokenIds opening = language_.codec.stateOpening(format_.marked);
    std::vector<GenerationRequest> requests;
    for (std::size_t context = 0; context < batch.size; ++context) {
        requests.push_back({context, opening});
    }
    std::vector<TokenIds> states = language_.model.generate(
        batch.contexts, requests,
        {.maxTokens = longestState(),
         .endTokens = {language_.codec.stateClosing(format_.marked), language_.codec.closing()}},
        {.decoder = format_.decoder, .stop = batch.stop});
    for (TokenIds& state : states) {
        state = joined(opening, state);
    }
    return states;
}

std::vector<double> StateReadout::probabilitiesOf(const ContextBatch& batch,
                                                  const std::vector<TokenIds>& written) const {
    std::vector<CandidateSet> sets;
    std::vector<TokenIds> rests(written.size());
    for (const TokenIds& tokens : written) {
        TokenIds opening = language_.codec.stateOpening(format_.marked);
        TokenIds& rest = rests[sets.size()];
        rest.assign(tokens.begin() + std::ssize(opening), tokens.end());
        sets.push_back({sets.size(), std::move(opening), {&rest, 1}});
    }
    std::vector<double> probabilities;
    for (const auto& scores :
         language_.model.score(batch.contexts, sets, {.decoder = format_.decoder, .stop = batch.stop})) {
        probabilities.push_back(std::exp(scores.at(0)));
    }
    return probabilities;
}

std::vector<StateAnswer> StateReadout::write(const ContextBatch& batch, const StateWishes& wishes, Matching matching,
                                             const FactCandidates* candidates) const {
    const TokenCodec& codec = language_.codec;
    const std::vector<TokenIds> written = greedyTokens(batch);
    std::vector<WrittenState> states;
    std::vector<StateAnswer> answers;
    for (const TokenIds& tokens : written) {
        const WrittenState& state = states.emplace_back(readWrittenState(world_, codec.decode(tokens), matching));
        const bool hasEnded = tokens.back() == codec.stateClosing(format_.marked) || tokens.back() == codec.closing();
        answers.push_back({.entities = predictionOf(state.parsed.facts),
                           .written = state.parsed,
                           .text = state.text,
                           .isEndless = !hasEnded});
    }
    if (wishes.probability) {
        const std::vector<double> probabilities = probabilitiesOf(batch, written);
        for (std::size_t index = 0; index < answers.size(); ++index) {
            answers[index].probability = probabilities[index];
        }
    }
    if (wishes.alternatives > 0) {
        const PhraseTokens tokens = phraseTokensOf(codec, world_, format_);
        auto weighed = weighStates(language_.model, batch, states, tokens, *candidates, wishes.alternatives);
        for (std::size_t index = 0; index < answers.size(); ++index) {
            answers[index].entities = std::move(weighed[index]);
        }
    }
    return answers;
}

} // namespace statelens
