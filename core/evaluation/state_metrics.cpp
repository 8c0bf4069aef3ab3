#include "evaluation/state_metrics.h"

#include "training/trivial_states.h"

#include <algorithm>

namespace statelens {
namespace {

/// A case's states by entity. The opening is indexed once for each transcript.
class IndexedCase {
public:
    void moveTo(const StateCase& one) {
        if (std::exchange(openingOf_, one.opening.get()) != one.opening.get()) {
            opening = FactsByEntity(*one.opening);
        }
        gold = FactsByEntity(one.gold);
    }

    FactsByEntity opening;
    FactsByEntity gold;

private:
    const State* openingOf_ = nullptr;
};

struct EntityRows {
    std::vector<MetricRow> predicted;
    std::vector<MetricRow> baseline;
};

/// With `nontrivialIn`, only non-trivial entities count and the baseline says `commonest`. Without, it copies the
/// opening.
EntityRows entityRows(const std::vector<StateCase>& cases, const std::vector<State>& predicted,
                      const World* nontrivialIn = nullptr, const State& commonest = {}) {
    EntityRows rows;
    IndexedCase indexed;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        indexed.moveTo(cases[index]);
        const FactsByEntity said(predicted.at(index));
        MetricRow row{cases[index].transcript, cases[index].step, 0, 0};
        MetricRow baseline = row;
        for (const auto& [entity, gold] : indexed.gold.all()) {
            const State& opening = indexed.opening.of(entity);
            if (nontrivialIn == nullptr || isNontrivial(*nontrivialIn, gold, opening)) {
                row.amount += said.of(entity) == gold ? 1 : 0;
                baseline.amount +=
                    (nontrivialIn != nullptr ? commonest == withoutEntity(gold) : opening == gold) ? 1 : 0;
                baseline.count = ++row.count;
            }
        }
        if (row.count > 0) {
            rows.predicted.push_back(std::move(row));
            rows.baseline.push_back(std::move(baseline));
        }
    }
    return rows;
}

Metric withBaseline(std::string name, std::vector<MetricRow> rows, const std::vector<MetricRow>& baselineRows,
                    const std::string& whyEmpty) {
    if (rows.empty()) {
        throw NotMeasurable(whyEmpty);
    }
    Metric metric = summarise(std::move(name), std::move(rows));
    metric.baseline = ratioOf(baselineRows);
    return metric;
}

constexpr const char* noEntities = "no annotated state holds a fact";

} // namespace

std::vector<Example> annotatedExamplesOf(const Corpus& corpus, const World& world, const std::string& layer) {
    std::vector<Example> examples = examplesOf(corpus, world);
    std::erase_if(examples, [&](const Example& example) {
        return corpus.transcripts[example.transcript].steps[example.step].state(layer) == nullptr;
    });
    return examples;
}

std::vector<StateCase> stateCasesOf(const Corpus& corpus, const World& world, const std::vector<Example>& annotated,
                                    const std::string& layer) {
    std::vector<StateCase> cases;
    for (const Example& example : annotated) {
        const Transcript& transcript = corpus.transcripts[example.transcript];
        const bool isSameTranscript = !cases.empty() && annotated[cases.size() - 1].transcript == example.transcript;
        cases.push_back({transcript.id, example.step,
                         isSameTranscript ? cases.back().opening : canonicalStateAt(world, transcript, 0, layer),
                         canonicalStateAt(world, transcript, example.step, layer)});
    }
    return cases;
}

Metric entityAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted) {
    EntityRows rows = entityRows(cases, predicted);
    return withBaseline(metric_name::entityAccuracy, std::move(rows.predicted), rows.baseline, noEntities);
}

Metric worldAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted, const World& world,
                     const std::set<std::size_t>& unreadable) {
    std::vector<MetricRow> rows;
    std::vector<MetricRow> baselineRows;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const StateCase& one = cases[index];
        const auto rowFor = [&](const State& said) {
            // Where any entity can be invented, a state of another size is wrong without a closer look.
            const bool isRight = (said.size() == one.gold.size() || !world.stateCandidates().empty()) &&
                                 wrongEntities(world, one.gold, said).empty();
            return MetricRow{one.transcript, one.step, isRight ? 1.0 : 0.0};
        };
        if (!one.gold.empty() || world.stateCandidates().empty()) {
            rows.push_back(unreadable.contains(index) ? MetricRow{one.transcript, one.step, 0}
                                                      : rowFor(predicted.at(index)));
            baselineRows.push_back(rowFor(*one.opening));
        }
    }
    return withBaseline(metric_name::worldAccuracy, std::move(rows), baselineRows, noEntities);
}

Metric nontrivialAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted, const World& world,
                          const State& commonestState) {
    EntityRows rows = entityRows(cases, predicted, &world, commonestState);
    return withBaseline(metric_name::nontrivialAccuracy, std::move(rows.predicted), rows.baseline,
                        "every entity is as in its opening, or empty");
}

bool hasNontrivialCase(const std::vector<StateCase>& cases, const World& world) {
    return !entityRows(cases, std::vector<State>(cases.size()), &world).predicted.empty();
}

Metric factF1(const std::vector<StateCase>& cases, const std::vector<ParsedState>& predicted,
              const State& commonestFacts) {
    std::vector<MetricRow> rows;
    std::vector<MetricRow> baselineRows;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const StateCase& one = cases[index];
        rows.push_back({one.transcript, one.step, f1Of(one.gold, predicted.at(index))});
        baselineRows.push_back({one.transcript, one.step, f1Of(one.gold, {commonestFacts})});
    }
    return withBaseline(metric_name::factF1, std::move(rows), baselineRows, "no context is annotated");
}

std::optional<bool> isEntityRight(const World& world, const std::string& entity, const State& gold,
                                  const State& predicted) {
    if (gold.empty() &&
        (predicted.empty() || std::ranges::count(world.stateCandidates(), entity, &EntityCandidates::entity) > 0)) {
        return std::nullopt;
    }
    return asSortedSet(world.canonical(gold)) == asSortedSet(predicted);
}

std::vector<std::string> wrongEntities(const World& world, const State& gold, const State& predicted) {
    const FactsByEntity annotated(gold);
    const FactsByEntity said(predicted);
    std::vector<std::string> entities = entitiesOf(world.canonical(gold));
    std::ranges::copy_if(entitiesOf(predicted), std::back_inserter(entities),
                         [&](const std::string& entity) { return annotated.of(entity).empty(); });
    std::erase_if(entities, [&](const std::string& entity) {
        return isEntityRight(world, entity, annotated.of(entity), said.of(entity)).value_or(true);
    });
    return entities;
}

} // namespace statelens
