#include "widgets/states/timeline_rows.h"

namespace statelens {
namespace {

std::string valuesOf(const State& entityFacts, const std::string& attribute) {
    std::vector<std::string> values;
    for (const Fact& fact : asSortedSet(entityFacts)) {
        if (fact.attribute == attribute) {
            values.push_back(fact.value);
        }
    }
    return join(values, ", ");
}

/// `gold` is the run's own layer's value, in canonical form.
TimelineMark markOfRun(const RunCell& cell, const std::string& attribute, const std::string& gold) {
    using enum TimelineMark::Kind;
    if (!cell.isRead) {
        return {Unread, "not read yet"};
    }
    if (!cell.predicted) {
        return {NoAnswer, "no answer"};
    }
    const std::string said = valuesOf(*cell.predicted, attribute);
    if (!cell.right) {
        return said.empty() ? TimelineMark() : TimelineMark{Unchecked, said};
    }
    // An entity can be wrong in another attribute than this one.
    if (*cell.right || said == gold) {
        return {said.empty() ? Nothing : Right};
    }
    if (cell.isUnreadable) {
        return {Wrong, "✗ unreadable"};
    }
    return {Wrong, "✗ " + (said.empty() ? "missing" : said)};
}

} // namespace

std::vector<TimelineRow> timelineRowsOf(const Transcript& transcript, const std::string& layer, const Task& task) {
    std::map<std::string, std::map<std::string, std::string>> firstValues; // by entity and attribute
    std::set<std::string> changing;
    for (const Step& step : transcript.steps) {
        throwIfStopped(task.stop);
        const State* state = step.state(layer);
        if (state == nullptr) {
            continue;
        }
        for (const Fact& fact : *state) {
            if (firstValues[fact.entity].try_emplace(fact.attribute, fact.value).first->second != fact.value) {
                changing.insert(fact.entity);
            }
        }
    }
    std::vector<std::string> entities = entitiesOf(transcript, layer);
    // Beakers and other listed entities have an order of their own, which users know.
    if (worldOf(transcript).stateCandidates().empty()) {
        std::stable_partition(entities.begin(), entities.end(),
                              [&](const std::string& entity) { return changing.contains(entity); });
    }
    std::vector<TimelineRow> rows;
    for (const std::string& entity : entities) {
        for (const auto& [attribute, value] : firstValues[entity]) {
            rows.push_back({entity, attribute});
        }
    }
    return rows;
}

std::vector<TimelineMark> timelineMarksOf(const StateGridModel& states, const TimelineRow& row, std::size_t step) {
    using enum TimelineMark::Kind;
    const StateCell cell = states.cell(step, row.entity);
    std::vector<TimelineMark> marks{{NotAnnotated, "no gold state"}};
    if (cell.gold) {
        const std::string value = valuesOf(*cell.gold, row.attribute);
        marks.front() = {value.empty() ? Nothing : Gold, value};
    }
    const Transcript& transcript = *states.transcript();
    for (std::size_t run = 0; run < cell.runs.size(); ++run) {
        const State* own = transcript.steps[step].state(states.runs()[run].run.settings.layer);
        const State gold = own != nullptr ? worldOf(transcript).canonical(factsAbout(*own, row.entity)) : State();
        marks.push_back(markOfRun(cell.runs[run], row.attribute, valuesOf(gold, row.attribute)));
    }
    return marks;
}

} // namespace statelens
