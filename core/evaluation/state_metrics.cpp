#include "evaluation/state_metrics.h"

#include "training/trivial_states.h"

#include <algorithm>

namespace statelens {
namespace {

/// What an entity is said to be in case `index`, with "" for the entity.
using Guess = std::function<State(std::size_t index, const std::string& entity)>;
using EntityFilter = std::function<bool(const StateCase&, const std::string& entity)>;

Guess guessFrom(const std::vector<State>& states) {
    return [&states](std::size_t index, const std::string& entity) {
        return withoutEntity(factsAbout(states.at(index), entity));
    };
}

Guess copyOpening(const std::vector<StateCase>& cases) {
    return [&cases](std::size_t index, const std::string& entity) {
        return withoutEntity(factsAbout(cases[index].opening, entity));
    };
}

std::vector<MetricRow> entityRows(const std::vector<StateCase>& cases, const Guess& guess,
                                  const EntityFilter& counts = {}) {
    std::vector<MetricRow> rows;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const StateCase& one = cases[index];
        MetricRow row{one.transcript, one.step, 0, 0};
        for (const std::string& entity : entitiesOf(one.gold)) {
            if (!counts || counts(one, entity)) {
                row.amount += guess(index, entity) == withoutEntity(factsAbout(one.gold, entity)) ? 1 : 0;
                ++row.count;
            }
        }
        if (row.count > 0) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

std::vector<MetricRow> allOrNothing(std::vector<MetricRow> rows) {
    for (MetricRow& row : rows) {
        row.amount = row.amount == row.count ? 1 : 0;
        row.count = 1;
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
        cases.push_back({transcript.id, example.step, canonicalStateAt(world, transcript, 0, layer),
                         canonicalStateAt(world, transcript, example.step, layer)});
    }
    return cases;
}

Metric entityAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted) {
    return withBaseline("entity_accuracy", entityRows(cases, guessFrom(predicted)),
                        entityRows(cases, copyOpening(cases)), noEntities);
}

Metric worldAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted) {
    return withBaseline("world_accuracy", allOrNothing(entityRows(cases, guessFrom(predicted))),
                        allOrNothing(entityRows(cases, copyOpening(cases))), noEntities);
}

Metric nontrivialAccuracy(const std::vector<StateCase>& cases, const std::vector<State>& predicted, const World& world,
                          const State& commonestState) {
    const EntityFilter nontrivial = [&](const StateCase& one, const std::string& entity) {
        return isNontrivial(world, factsAbout(one.gold, entity), factsAbout(one.opening, entity));
    };
    const Guess commonest = [&](std::size_t /*index*/, const std::string& /*entity*/) { return commonestState; };
    return withBaseline("nontrivial_accuracy", entityRows(cases, guessFrom(predicted), nontrivial),
                        entityRows(cases, commonest, nontrivial), "every entity is as in its opening, or empty");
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
    return withBaseline("fact_f1", std::move(rows), baselineRows, "no context is annotated");
}

bool isEntityRight(const World& world, const State& gold, const State& predicted, const std::string& entity) {
    return factsAbout(world.canonical(gold), entity) == factsAbout(predicted, entity);
}

} // namespace statelens
