#include "analysis/state_errors.h"

#include <algorithm>

namespace statelens {
namespace {

std::vector<ErrorTally> ranked(const std::map<std::string, ErrorTally>& byName) {
    std::vector<ErrorTally> tallies;
    for (const auto& [name, tally] : byName) {
        tallies.emplace_back(tally).name = name;
    }
    std::ranges::stable_sort(tallies, std::greater(), &ErrorTally::wrong);
    return tallies;
}

} // namespace

StateErrors stateErrorsOf(const Survey& survey, const Corpus& corpus) {
    std::map<std::string, ErrorTally> transcripts;
    std::map<std::string, ErrorTally> entities;
    std::map<std::size_t, std::vector<MetricRow>> byChanges;
    for (const SurveyedContext& context : survey.contexts) {
        const std::string& id = corpus.transcripts[context.example.transcript].id;
        for (const EntityOutcome& outcome : context.entities) {
            if (!outcome.isInvented) {
                byChanges[outcome.changes].push_back({id, context.example.step, outcome.isRight ? 1.0 : 0.0});
            }
            for (ErrorTally* tally : {&transcripts[id], &entities[outcome.entity]}) {
                const bool isFirst = tally->total++ == 0;
                if ((!outcome.isRight && tally->wrong++ == 0) || isFirst) {
                    tally->firstError = context.example;
                    tally->firstEntity = outcome.entity;
                }
            }
        }
    }
    StateErrors errors{ranked(transcripts), ranked(entities)};
    for (auto& [changes, rows] : byChanges) {
        errors.accuracyByChanges[changes] = summarise(metric_name::entityAccuracy, std::move(rows));
    }
    return errors;
}

std::vector<const SurveyedContext*> leastCertain(const Survey& survey, const LayerStates& annotated,
                                                 std::size_t count) {
    std::vector<const SurveyedContext*> contexts;
    for (const SurveyedContext& context : survey.contexts) {
        if (context.state && context.state->probability && !annotated.contains(context.example)) {
            contexts.push_back(&context);
        }
    }
    std::ranges::stable_sort(contexts, {},
                             [](const SurveyedContext* context) { return context->state->probability.value(); });
    contexts.resize(std::min(count, contexts.size()));
    return contexts;
}

} // namespace statelens
