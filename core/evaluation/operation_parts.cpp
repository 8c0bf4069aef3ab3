#include "evaluation/operation_parts.h"

#include "evaluation/change_counter.h"

#include <charconv>

namespace statelens {

std::optional<OperationGroup> operationGroupOf(const std::string& part) {
    OperationGroup group{part.starts_with("changed_")};
    if (!group.isChanged && !part.starts_with("unchanged_")) {
        return std::nullopt;
    }
    std::from_chars(part.data() + part.find('_') + 1, part.data() + part.size(), group.operations);
    return group;
}

std::vector<Metric> accuracyByOperations(const Corpus& corpus, const std::string& layer,
                                         const std::vector<StateCase>& cases, const std::vector<State>& predicted) {
    const World& world = worldOf(corpus);
    std::map<std::string_view, const Transcript*> byId;
    for (const Transcript& transcript : corpus.transcripts) {
        byId.emplace(transcript.id, &transcript);
    }
    std::map<OperationGroup, std::vector<MetricRow>> rows;
    std::map<OperationGroup, double> guessed;
    ChangeCounter counter;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const StateCase& one = cases[index];
        const Transcript& transcript = *byId.at(one.transcript);
        if (!world.chanceOfGuessing(transcript, one.step, {})) {
            return {};
        }
        counter.advance(world, transcript, one.step, layer);
        for (const FactsByEntity gold(one.gold); const auto& [entity, facts] : gold.all()) {
            const OperationGroup group{facts != factsAbout(*one.opening, entity), counter.changesOf(entity)};
            std::vector<MetricRow>& own = rows[group];
            if (own.empty() || own.back().transcript != one.transcript || own.back().step != one.step) {
                own.push_back({one.transcript, one.step, 0, 0});
            }
            own.back().amount += factsAbout(predicted[index], entity) == facts ? 1 : 0;
            ++own.back().count;
            guessed[group] += world.chanceOfGuessing(transcript, one.step, facts).value_or(0);
        }
    }
    std::vector<Metric> parts;
    for (auto& [group, own] : rows) {
        Metric& part = parts.emplace_back(
            summarise(concat(group.isChanged ? "changed_" : "unchanged_", group.operations), std::move(own)));
        part.baseline = guessed[group] / static_cast<double>(part.n);
    }
    return parts;
}

} // namespace statelens
