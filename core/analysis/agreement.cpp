#include "analysis/agreement.h"

#include "evaluation/metric.h"
#include "support/lists.h"
#include <numeric>

namespace statelens {
namespace {

Json countsToJson(const AccordCounts& counts) {
    Json json{{"agreement", counts.share()}};
    for (std::size_t index = 0; index < counts.counts.size(); ++index) {
        json[std::string(nameOf(static_cast<Accord>(index)))] = counts.counts.at(index);
    }
    putInterval(json, counts.rated.shareInterval);
    json["kappa"] = {{"value", counts.rated.kappa ? Json(*counts.rated.kappa) : Json()}};
    putInterval(json["kappa"], counts.rated.kappaInterval);
    return json;
}

/// The category of a rating. Having no value is a category too.
std::string categoryOf(const std::vector<std::string>& values) {
    return Json(values).dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace

std::string_view nameOf(Accord accord) {
    constexpr std::array<std::string_view, 4> names{"agreeing", "missing", "extra", "conflicting"};
    return names.at(static_cast<std::size_t>(accord));
}

std::optional<Accord> AlignedFact::accord(std::size_t state) const {
    const auto& reference = compared.front();
    const auto& other = compared.at(state);
    if (reference.empty()) {
        return other.empty() ? std::nullopt : std::optional(Accord::Extra);
    }
    return other.empty() ? Accord::Missing : other == reference ? Accord::Agrees : Accord::Conflicts;
}

std::vector<AlignedFact> alignFacts(const World& world, const std::vector<const State*>& states, Matching matching) {
    std::map<std::pair<std::string, std::string>, AlignedFact> bySubject;
    for (std::size_t index = 0; index < states.size(); ++index) {
        if (states[index] == nullptr) {
            continue;
        }
        for (const Fact& fact : asSortedSet(world.canonical(*states[index]))) {
            AlignedFact& aligned =
                bySubject[{matchedForm(fact.entity, matching), matchedForm(fact.attribute, matching)}];
            if (aligned.values.empty()) {
                aligned = {fact.entity, fact.attribute};
                aligned.values.resize(states.size());
                aligned.compared.resize(states.size());
            }
            aligned.values[index].push_back(fact.value);
            appendOnce(aligned.compared[index], matchedForm(fact.value, matching));
            std::ranges::sort(aligned.compared[index]);
        }
    }
    std::vector<AlignedFact> all;
    all.reserve(bySubject.size());
    for (auto& [subject, aligned] : bySubject) {
        all.push_back(std::move(aligned));
    }
    return all;
}

std::size_t AccordCounts::total() const {
    return std::reduce(counts.begin(), counts.end());
}

double AccordCounts::share() const {
    return total() == 0 ? 1 : static_cast<double>(counts.front()) / static_cast<double>(total());
}

Agreement measureAgreement(const World& world, const LayerStates& reference, const LayerStates& other,
                           Matching matching, const Task& task) {
    Agreement agreement{.matching = matching};
    KappaTally overall;
    std::map<std::string, KappaTally> byAttribute;
    std::map<std::string, std::string> spellings; // An attribute is listed as it is first spelled.
    for (const auto& [example, state] : other) {
        const auto expected = reference.find(example);
        if (expected == reference.end()) {
            continue;
        }
        task.advance({"Comparing", static_cast<std::int64_t>(agreement.steps++), std::ssize(other)});
        bool agrees = true;
        for (const AlignedFact& fact : alignFacts(world, {expected->second.get(), state.get()}, matching)) {
            const auto accord = static_cast<std::size_t>(fact.accord(1).value());
            ++agreement.overall.counts.at(accord);
            const std::string& attribute =
                spellings.try_emplace(matchedForm(fact.attribute, matching), fact.attribute).first->second;
            ++agreement.byAttribute[attribute].counts.at(accord);
            const std::string first = categoryOf(fact.compared[0]);
            const std::string second = categoryOf(fact.compared[1]);
            overall.add(example.transcript, attribute, first, second);
            byAttribute[attribute].add(example.transcript, attribute, first, second);
            agrees = agrees && fact.accord(1) == Accord::Agrees;
        }
        if (!agrees) {
            agreement.disagreements.push_back(example);
        }
    }
    agreement.overall.rated = overall.result();
    for (const auto& [attribute, tally] : byAttribute) {
        agreement.byAttribute.at(attribute).rated = tally.result();
    }
    return agreement;
}

Json toJson(const Agreement& agreement, const Corpus& corpus) {
    Json json{{"steps", agreement.steps},
              {"overall", countsToJson(agreement.overall)},
              {"attributes", Json::object()},
              {"disagreements", Json::array()},
              {"matching", nameOf(agreement.matching)}};
    for (const auto& [attribute, counts] : agreement.byAttribute) {
        json["attributes"][attribute] = countsToJson(counts);
    }
    for (const Example& example : agreement.disagreements) {
        json["disagreements"].push_back(Json::array({corpus.transcripts[example.transcript].id, example.step}));
    }
    return json;
}

} // namespace statelens
