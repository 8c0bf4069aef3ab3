#include "worlds/fact_reader.h"

#include <set>

namespace statelens {

FactReader::FactReader(std::span<const Transcript> transcripts, Edition edition) {
    if (edition != Edition::First || transcripts.empty()) {
        return;
    }
    const World& world = worldOf(transcripts.front(), edition);
    if (!world.stateCandidates().empty()) {
        return;
    }
    std::set<Fact> annotated;
    for (const Transcript& transcript : transcripts) {
        for (const Step& step : transcript.steps) {
            for (const auto& [layer, state] : step.states) {
                annotated.insert((*state).begin(), (*state).end());
            }
        }
    }
    for (const Fact& fact : annotated) {
        // Words that are some annotated fact's own keep that meaning.
        if (const Fact parsed = world.canonical({fact}).front(); !annotated.contains(parsed)) {
            meanings_.emplace(parsed, fact);
            if (parsed.value == fact.value) {
                subjects_.emplace(Fact{parsed.entity, parsed.attribute}, fact);
            }
        }
    }
    for (const Fact& fact : annotated) {
        subjects_.erase({fact.entity, fact.attribute});
    }
}

Fact FactReader::meaningOf(const Fact& parsed) const {
    if (const auto known = meanings_.find(parsed); known != meanings_.end()) {
        return known->second;
    }
    const auto subject = subjects_.find({parsed.entity, parsed.attribute});
    return subject == subjects_.end() ? parsed : Fact{subject->second.entity, subject->second.attribute, parsed.value};
}

State FactReader::meaningOf(State parsed) const {
    if (meanings_.empty()) {
        return parsed;
    }
    for (Fact& fact : parsed) {
        fact = meaningOf(fact);
    }
    return asSortedSet(std::move(parsed));
}

} // namespace statelens
