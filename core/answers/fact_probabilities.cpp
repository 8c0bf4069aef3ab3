#include "answers/fact_probabilities.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace statelens {
namespace {

/// One place in an answer, with all that could stand there.
struct FactSlot {
    std::size_t context = 0;
    PiecePlace place;
    TokenIds prefix; ///< the earlier phrases, and the words that all candidates begin with
    TokenIds naming; ///< those words
    std::size_t room = 0;
    std::vector<WrittenPhrase> phrases; ///< the answer's own first
    std::vector<TokenIds> rests;

    /// What follows the naming. It is empty if the piece does not begin so, or does not fit.
    TokenIds restOf(const TokenIds& piece) const {
        const auto [named, rest] = std::ranges::mismatch(naming, piece);
        return named == naming.end() && std::cmp_less_equal(piece.end() - rest, room) ? TokenIds(rest, piece.end())
                                                                                      : TokenIds();
    }
};

/// Nothing if the answer's own phrase does not fit.
std::optional<FactSlot> slotFor(FactSlot slot, const WrittenState& state, const WrittenPhrase& own,
                                const PhraseTokens& tokens, const FactCandidates& candidates) {
    std::vector<WrittenPhrase> phrases = candidates.of(own);
    std::erase_if(phrases, [&](const WrittenPhrase& one) {
        return one.fact != own.fact && std::ranges::count(state.parsed.facts, one.fact) > 0;
    });
    std::vector<TokenIds> pieces;
    pieces.reserve(phrases.size() + 1);
    for (const WrittenPhrase& phrase : phrases) {
        pieces.push_back(tokens.piece(phrase.text, slot.place));
    }
    if (const std::string empty = candidates.withoutValue(own); !empty.empty()) {
        pieces.push_back(tokens.piece(empty, slot.place));
    }
    const auto [lowest, highest] = std::ranges::minmax(pieces);
    if (pieces.size() > 1) {
        slot.naming.assign(lowest.begin(), std::min(std::ranges::mismatch(lowest, highest).in1, lowest.end() - 1));
    }
    slot.prefix = joined(std::move(slot.prefix), slot.naming);
    slot.room = tokens.room(slot.context) - std::min(tokens.room(slot.context), slot.prefix.size());
    if (slot.restOf(pieces.front()).empty()) {
        return std::nullopt;
    }
    for (std::size_t index = 0; index < phrases.size(); ++index) {
        if (TokenIds rest = slot.restOf(pieces[index]); !rest.empty()) {
            slot.phrases.push_back(std::move(phrases[index]));
            slot.rests.push_back(std::move(rest));
        }
    }
    return slot;
}

std::vector<FactSlot> slotsOf(std::span<const WrittenState> states, const PhraseTokens& tokens,
                              const FactCandidates& candidates, const std::stop_token& stop) {
    std::vector<FactSlot> slots;
    for (std::size_t context = 0; context < states.size(); ++context) {
        const std::vector<WrittenPhrase>& phrases = states[context].phrases;
        TokenIds earlier = tokens.opening;
        std::set<Fact> seen;
        for (std::size_t index = 0; index < phrases.size(); ++index) {
            throwIfStopped(stop);
            const PiecePlace place{index == 0, index + 1 == phrases.size()};
            if (const std::optional<Fact>& fact = phrases[index].fact; fact && seen.insert(*fact).second) {
                if (auto slot =
                        slotFor({context, place, earlier}, states[context], phrases[index], tokens, candidates)) {
                    slots.push_back(std::move(*slot));
                }
            }
            earlier = joined(std::move(earlier), tokens.piece(phrases[index].text, place));
        }
    }
    return slots;
}

std::vector<CandidateSet> setsOf(const std::vector<FactSlot>& slots) {
    std::vector<CandidateSet> sets;
    sets.reserve(slots.size());
    for (const FactSlot& slot : slots) {
        sets.push_back({slot.context, slot.prefix, slot.rests});
    }
    return sets;
}

/// Keeps the answer's own phrase and the chosen ones, each with both of its closings. Whether another fact follows
/// says nothing of this one, so the probabilities of the two are added.
void keepWithBothClosings(FactSlot& slot, const std::vector<ScoredCandidate>& chosen, const PhraseTokens& tokens) {
    std::set<std::size_t> kept{0};
    for (const ScoredCandidate& candidate : chosen) {
        kept.insert(candidate.index);
    }
    const std::vector<WrittenPhrase> phrases = std::exchange(slot.phrases, {});
    const std::vector<TokenIds> rests = std::exchange(slot.rests, {});
    for (const std::size_t index : kept) {
        slot.phrases.push_back(phrases[index]);
        slot.rests.push_back(rests[index]);
        slot.rests.push_back(slot.restOf(tokens.piece(phrases[index].text, {slot.place.first, !slot.place.last})));
    }
}

WeighedFact weighed(const FactSlot& slot, const std::vector<double>& scores) {
    WeighedFact fact;
    for (std::size_t index = 0; index < slot.phrases.size(); ++index) {
        const double otherClosing = slot.rests[2 * index + 1].empty() ? 0 : std::exp(scores[2 * index + 1]);
        const double probability = std::min(1.0, std::exp(scores[2 * index]) + otherClosing);
        if (index == 0) {
            fact.probability = probability;
        } else {
            fact.rivals.emplace_back(slot.phrases[index].fact.value(), probability);
        }
    }
    return fact;
}

std::vector<StateAlternative> alternativesTo(const State& own, const std::map<Fact, WeighedFact>& weighed) {
    const auto productWithout = [&](const Fact* left) {
        double product = 1;
        for (const Fact& fact : own) {
            product *= &fact == left ? 1 : weighed.at(fact).probability;
        }
        return product;
    };
    std::vector<StateAlternative> alternatives{{own, productWithout(nullptr)}};
    for (const Fact& fact : own) {
        for (const auto& [rival, probability] : weighed.at(fact).rivals) {
            State changed = own;
            changed[&fact - own.data()] = rival;
            alternatives.push_back({asSortedSet(std::move(changed)), productWithout(&fact) * probability});
        }
    }
    std::ranges::stable_sort(alternatives.begin() + 1, alternatives.end(), std::greater(),
                             &StateAlternative::probability);
    return alternatives;
}

} // namespace

StatePrediction predictionOf(const State& facts, const std::map<Fact, WeighedFact>& weighed, std::size_t alternatives) {
    StatePrediction prediction = predictionOf(facts);
    for (EntityPrediction& entity : prediction) {
        const State own = entity.alternatives.front().facts;
        if (std::ranges::all_of(own, [&](const Fact& fact) { return weighed.contains(fact); })) {
            entity.alternatives = alternativesTo(own, weighed);
            entity.alternatives.resize(std::clamp<std::size_t>(alternatives, 1, entity.alternatives.size()));
        }
    }
    return prediction;
}

FactCandidates::FactCandidates(const World& world, const AttributeValues& values) : world_(world) {
    for (const auto& [attribute, ofAttribute] : values) {
        std::ranges::copy(ofAttribute, std::back_inserter(values_[looseForm(attribute)]));
    }
}

std::string FactCandidates::reworded(const WrittenPhrase& phrase, const Fact& other) const {
    const Fact& own = phrase.fact.value();
    // Where the model has its own way of putting the fact, the other value goes into that.
    if (const std::size_t place = phrase.text.rfind(own.value);
        world_.stateCandidates().empty() && place != std::string::npos &&
        world_.statePhrases({own}) != std::vector{phrase.text}) {
        return std::string(phrase.text).replace(place, own.value.size(), other.value);
    }
    const std::vector<std::string> phrases = world_.statePhrases({other});
    if (phrases.empty()) {
        return "";
    }
    std::string text = phrases.front();
    if (asciiLower(text.substr(0, 1)) == asciiLower(phrase.text.substr(0, 1))) {
        text.front() = phrase.text.front();
    }
    return text;
}

std::vector<WrittenPhrase> FactCandidates::of(const WrittenPhrase& phrase) const {
    const Fact& own = phrase.fact.value();
    State others;
    const auto& listed = world_.stateCandidates();
    if (const auto entity = std::ranges::find(listed, own.entity, &EntityCandidates::entity); entity != listed.end()) {
        for (const StateCandidate& candidate : entity->candidates) {
            others.push_back(candidate.facts.front());
        }
    } else if (const auto values = values_.find(looseForm(own.attribute)); values != values_.end()) {
        for (const std::string& value : values->second) {
            others.push_back({own.entity, own.attribute, value});
        }
    }
    std::vector<WrittenPhrase> phrases{phrase};
    std::set<std::string> seen{phrase.text};
    for (const Fact& other : others) {
        if (std::string text = reworded(phrase, other); other != own && !text.empty() && seen.insert(text).second) {
            phrases.push_back({std::move(text), other});
        }
    }
    return phrases;
}

std::string FactCandidates::withoutValue(const WrittenPhrase& phrase) const {
    const std::size_t place = phrase.text.rfind(phrase.fact.value().value);
    return place == std::string::npos || !world_.stateCandidates().empty() ? "" : phrase.text.substr(0, place) + "?";
}

std::vector<StatePrediction> weighStates(const Model& model, const ContextBatch& batch,
                                         std::span<const WrittenState> states, const PhraseTokens& tokens,
                                         const FactCandidates& candidates, std::size_t alternatives) {
    const DecodingOptions options{.decoder = tokens.decoder, .stop = batch.stop};
    std::vector<FactSlot> slots = slotsOf(states, tokens, candidates, batch.stop);
    const auto likeliest = alternatives > 1 ? model.best(batch.contexts, setsOf(slots), alternatives, options)
                                            : std::vector<std::vector<ScoredCandidate>>(slots.size());
    for (std::size_t index = 0; index < slots.size(); ++index) {
        keepWithBothClosings(slots[index], likeliest[index], tokens);
    }
    const auto scores = model.score(batch.contexts, setsOf(slots), options);
    std::vector<std::map<Fact, WeighedFact>> facts(states.size());
    for (std::size_t index = 0; index < slots.size(); ++index) {
        facts[slots[index].context][slots[index].phrases.front().fact.value()] = weighed(slots[index], scores[index]);
    }
    std::vector<StatePrediction> predictions;
    for (std::size_t context = 0; context < states.size(); ++context) {
        predictions.push_back(predictionOf(states[context].parsed.facts, facts[context], alternatives));
    }
    return predictions;
}

} // namespace statelens
