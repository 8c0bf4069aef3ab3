#include "answers/matching.h"

#include "text/unicode.h"

#include <algorithm>
#include <array>
#include <set>

namespace statelens {
namespace {

Fact looseFact(const Fact& fact) {
    return {looseForm(fact.entity), looseForm(fact.attribute), looseForm(fact.value)};
}

/// How one step's gold state spells things.
class GoldSpelling {
public:
    GoldSpelling(const State& gold, const std::map<std::string, std::string>& ofTranscript)
        : exact_(gold.begin(), gold.end()), ofTranscript_(ofTranscript) {
        for (const Fact& fact : gold) {
            const Fact loose = looseFact(fact);
            facts_.emplace(loose, fact);
            entities_.emplace(loose.entity, fact.entity);
            attributes_.emplace(loose.attribute, fact.attribute);
            names_.insert(fact.entity);
            subjects_.emplace(subjectOf(fact), fact);
        }
    }

    /// Facts that match each other loosely become one.
    State of(const State& facts) const {
        State respelled;
        std::set<Fact> seen;
        for (const Fact& written : facts) {
            const Fact fact = withMeantSubject(written);
            const Fact loose = looseFact(fact);
            const bool isNew = seen.insert(loose).second;
            if (exact_.contains(fact)) {
                respelled.push_back(fact);
            } else if (isNew) {
                respelled.push_back(of(fact, loose));
            }
        }
        return asSortedSet(std::move(respelled));
    }

private:
    static std::string subjectOf(const Fact& fact) { return looseForm(concat(fact.attribute, " of ", fact.entity)); }

    /// The words "the number of legs of dog" do not show where the attribute ends, and are read as about "legs of dog".
    Fact withMeantSubject(const Fact& fact) const {
        const auto meant = subjects_.find(subjectOf(fact));
        if (meant == subjects_.end() || entities_.contains(looseForm(fact.entity))) {
            return fact;
        }
        return {meant->second.entity, meant->second.attribute, fact.value};
    }

    Fact of(Fact fact, const Fact& loose) const {
        // Annotations can tell apart names such as "Box" and "box", and then an answer's own spelling decides.
        const bool isSpelledAsGold = names_.contains(fact.entity);
        const auto same = facts_.find(loose);
        if (same != facts_.end() && (!isSpelledAsGold || same->second.entity == fact.entity)) {
            return same->second;
        }
        if (same != facts_.end()) {
            fact.value = same->second.value;
        }
        const auto& entities = entities_.contains(loose.entity) ? entities_ : ofTranscript_;
        if (!isSpelledAsGold && entities.contains(loose.entity)) {
            fact.entity = entities.at(loose.entity);
        }
        if (attributes_.contains(loose.attribute)) {
            fact.attribute = attributes_.at(loose.attribute);
        }
        return fact;
    }

    std::set<Fact> exact_;
    const std::map<std::string, std::string>& ofTranscript_;
    std::set<std::string> names_;
    std::map<std::string, Fact> subjects_;
    std::map<Fact, Fact> facts_; ///< these three are by their loose form
    std::map<std::string, std::string> entities_;
    std::map<std::string, std::string> attributes_;
};

} // namespace

std::string nameOf(Matching matching) {
    return matching == Matching::Loose ? "loose" : "exact";
}

std::optional<Matching> matchingNamed(const std::string& name) {
    for (const Matching matching : {Matching::Exact, Matching::Loose}) {
        if (name == nameOf(matching)) {
            return matching;
        }
    }
    return std::nullopt;
}

std::string_view withoutFinalPunctuation(std::string_view text) {
    constexpr std::array<std::string_view, 10> marks{".", ",", ";", ":", "!", "?", "…", "。", "！", "？"};
    std::string_view rest = trim(text);
    while (!rest.empty() && std::ranges::count(marks, lastCharacter(rest)) > 0) {
        rest = trim(rest.substr(0, rest.size() - lastCharacter(rest).size()));
    }
    // A value such as "?" is all punctuation, and stays what it is.
    return rest.empty() ? trim(text) : rest;
}

std::string looseForm(std::string_view name) {
    const std::string folded = caseFolded(validUtf8(name));
    const std::vector<std::string> words = wordsOf(replaced(withoutFinalPunctuation(folded), ",", " , "));
    std::vector<std::string> kept;
    for (std::size_t index = 0; index < words.size(); ++index) {
        // An article stands before something, so the "a" of "box a" is none.
        const bool standsBefore = index + 1 < words.size() && words[index + 1] != "," && words[index + 1] != "and";
        if (!standsBefore || (words[index] != "the" && words[index] != "a" && words[index] != "an")) {
            kept.push_back(words[index]);
        }
    }
    return join(kept, " ");
}

Respelling::Respelling(const Transcript& transcript, std::string layer)
    : transcript_(transcript), layer_(std::move(layer)) {
    for (const std::string& entity : entitiesOf(transcript, layer_)) {
        entities_.emplace(looseForm(entity), entity);
    }
}

void Respelling::apply(StateAnswer& answer, std::size_t step) const {
    const State* gold = transcript_.steps.at(step).state(layer_);
    const GoldSpelling spelling(gold != nullptr ? *gold : State(), entities_);
    answer.written.facts = spelling.of(answer.written.facts);
    StatePrediction merged = predictionOf(spelling.of(bestState(answer.entities)));
    std::map<State, std::vector<StateAlternative>> alternatives; // by the answer among them
    for (const EntityPrediction& entity : answer.entities) {
        std::vector<StateAlternative> respelled = entity.alternatives;
        for (StateAlternative& alternative : respelled) {
            alternative.facts = spelling.of(alternative.facts);
        }
        const State own = respelled.front().facts;
        alternatives.emplace(own, std::move(respelled));
    }
    // Where two spellings of one entity have been joined, the alternatives of neither apply.
    for (EntityPrediction& entity : merged) {
        if (const auto found = alternatives.find(entity.alternatives.front().facts); found != alternatives.end()) {
            entity.alternatives = std::move(found->second);
        }
    }
    answer.entities = std::move(merged);
}

} // namespace statelens
