#include "analysis/agreement.h"

#include <numeric>

namespace statelens {
namespace {

Json countsToJson(const AccordCounts& counts) {
    Json json{{"agreement", counts.share()}};
    for (std::size_t index = 0; index < counts.counts.size(); ++index) {
        json[std::string(nameOf(static_cast<Accord>(index)))] = counts.counts.at(index);
    }
    return json;
}

} // namespace

std::string_view nameOf(Accord accord) {
    constexpr std::array<std::string_view, 4> names{"agreeing", "missing", "extra", "conflicting"};
    return names.at(static_cast<std::size_t>(accord));
}

std::optional<Accord> AlignedFact::accord(std::size_t state) const {
    const auto& reference = values.front();
    const auto& other = values.at(state);
    if (reference.empty()) {
        return other.empty() ? std::nullopt : std::optional(Accord::Extra);
    }
    return other.empty() ? Accord::Missing : other == reference ? Accord::Agrees : Accord::Conflicts;
}

std::vector<AlignedFact> alignFacts(const World& world, const std::vector<const State*>& states) {
    std::map<std::pair<std::string, std::string>, std::vector<std::vector<std::string>>> values;
    for (std::size_t index = 0; index < states.size(); ++index) {
        for (Fact& fact : states[index] != nullptr ? asSortedSet(world.canonical(*states[index])) : State()) {
            values.try_emplace({fact.entity, fact.attribute}, states.size())
                .first->second[index]
                .push_back(std::move(fact.value));
        }
    }
    std::vector<AlignedFact> aligned;
    aligned.reserve(values.size());
    for (auto& [key, byState] : values) {
        aligned.push_back({key.first, key.second, std::move(byState)});
    }
    return aligned;
}

std::size_t AccordCounts::total() const {
    return std::reduce(counts.begin(), counts.end());
}

double AccordCounts::share() const {
    return total() == 0 ? 1 : static_cast<double>(counts.front()) / static_cast<double>(total());
}

Agreement measureAgreement(const World& world, const LayerStates& reference, const LayerStates& other,
                           const Task& task) {
    Agreement agreement;
    for (const auto& [example, state] : other) {
        const auto expected = reference.find(example);
        if (expected == reference.end()) {
            continue;
        }
        task.advance({"Comparing", static_cast<std::int64_t>(agreement.steps++), std::ssize(other)});
        bool agrees = true;
        for (const AlignedFact& fact : alignFacts(world, {expected->second.get(), state.get()})) {
            const auto accord = static_cast<std::size_t>(fact.accord(1).value());
            ++agreement.overall.counts.at(accord);
            ++agreement.byAttribute[fact.attribute].counts.at(accord);
            agrees = agrees && fact.accord(1) == Accord::Agrees;
        }
        if (!agrees) {
            agreement.disagreements.push_back(example);
        }
    }
    return agreement;
}

Json toJson(const Agreement& agreement, const Corpus& corpus) {
    Json json{{"steps", agreement.steps},
              {"overall", countsToJson(agreement.overall)},
              {"attributes", Json::object()},
              {"disagreements", Json::array()}};
    for (const auto& [attribute, counts] : agreement.byAttribute) {
        json["attributes"][attribute] = countsToJson(counts);
    }
    for (const Example& example : agreement.disagreements) {
        json["disagreements"].push_back(Json::array({corpus.transcripts[example.transcript].id, example.step}));
    }
    return json;
}

} // namespace statelens
