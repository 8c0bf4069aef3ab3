#include "formats/table/table_drafts.h"

#include "corpus/splits.h"

#include <algorithm>

namespace statelens {
namespace {

constexpr Doubt missingValue{"missing_values", "values that stand for a missing one give no fact",
                             "If such a value is meant as it stands, spell it another way."};
constexpr const char* numberSteps = "Number the steps in a column called step.";
constexpr Doubt repeatedText{"guessed_steps", "rows that repeat the text and an attribute above are taken as new steps",
                             numberSteps};
constexpr Doubt furtherValue{
    "guessed_steps", "rows that repeat the text and an attribute above are taken as further values in the same step",
    numberSteps};
constexpr Doubt secondGroup{"mixed_groups", "rows name another group than their transcript's first, which holds",
                            "If the column means something else, say so with --columns group=."};

/// As R, pandas, Excel and databases write a missing value.
bool standsForMissing(const std::string& cell) {
    return cell == "NA" || cell == "NaN" || cell == "<NA>" || cell == "#N/A" || cell == "NULL" || cell == "\\N";
}

/// These can be names and values too, but not all three parts of a fact at once.
bool mayStandForMissing(const std::string& cell) {
    const std::string lower = asciiLower(cell);
    return cell.empty() || standsForMissing(cell) || lower == "n/a" || lower == "na" || lower == "nan" ||
           lower == "none" || lower == "null" || cell == "-" || cell == ".";
}

/// Whether the fact sounds like one of several, as "the bag holds a pen" does.
bool soundsLikeList(const Fact& fact) {
    static const std::set<std::string> attributes{"carries", "carrying", "contains", "contents", "exit",
                                                  "exits",   "has",      "holding",  "holds",    "inventory",
                                                  "is",      "items",    "owns",     "wearing",  "wears"};
    return attributes.contains(foldedName(fact.attribute)) && fact.value.find_first_of("0123456789") != 0;
}

} // namespace

TableDrafts::TableDrafts(const SourceFile& file, const TableLayout& layout, std::vector<StateColumn> stateColumns,
                         Reading& reading)
    : file_(file), layout_(layout), stateColumns_(std::move(stateColumns)), reading_(reading),
      lastId_(file.name.stem().string()) {}

void TableDrafts::add(Row& row) {
    requireWholeRow(row, layout_);
    if (!keepsEarlierRules(reading_.options())) {
        blankMissingCells(row);
    }
    const State facts = factsIn(row);
    Draft& draft = draftOf(row);
    const std::string& text = cellOf(row, layout_, "text");
    const std::string& numbered = cellOf(row, layout_, "step");
    const std::int64_t number = numbered.empty() ? impliedStep(draft, row, facts) : stepNumber(numbered);

    const std::string& named = cellOf(row, layout_, "split");
    const std::string split = standardSplit(named).empty() ? named : standardSplit(named);
    if (draft.split.empty()) {
        draft.split = split;
    } else if (!split.empty() && split != draft.split) {
        throw Error(concat('"', draft.id, "\" is in the split ", split, " here, and in ", draft.split, " above"));
    }
    draft.lastStep = number;
    DraftStep& step = draft.steps.try_emplace(number, DraftStep{.line = row.line}).first->second;
    if (!text.empty() && !step.text.empty() && text != step.text) {
        throw Error(concat("step ", number, " of \"", draft.id, "\" has another text on line ", step.line));
    }
    if (step.text.empty() && !text.empty()) {
        step.text = text;
        step.line = row.line;
    }
    if (!facts.empty() || !cellOf(row, layout_, "layer").empty()) {
        State& state = step.states[layerOf(row)];
        state.insert(state.end(), facts.begin(), facts.end());
    }
}

const std::string& TableDrafts::layerOf(const Row& row) const {
    const std::string& layer = cellOf(row, layout_, "layer");
    return layer.empty() ? goldLayer : layer;
}

void TableDrafts::blankMissingCells(Row& row) {
    const auto cell = [&](const char* role) -> const std::string& { return cellOf(row, layout_, role); };
    const bool hasNoFact = mayStandForMissing(cell("entity")) && mayStandForMissing(cell("attribute")) &&
                           mayStandForMissing(cell("value"));
    const bool lacksValue = !hasNoFact && standsForMissing(cell("value"));
    if (lacksValue) {
        reading_.note(missingValue, file_, row.line,
                      concat(cell("entity"), ", ", cell("attribute"), ", ", cell("value")));
    }
    for (const auto& [role, column] : layout_.columns) {
        const bool isOfFact = role == "entity" || role == "attribute" || role == "value";
        if (column < row.cells.size() && (isOfFact ? hasNoFact || lacksValue : standsForMissing(row.cells[column]))) {
            row.cells[column].clear();
        }
    }
}

State TableDrafts::factsIn(const Row& row) const {
    const Fact fact{cellOf(row, layout_, "entity"), cellOf(row, layout_, "attribute"), cellOf(row, layout_, "value")};
    const auto refuse = [](const char* part) {
        throw Error(concat("a fact needs an entity, an attribute and a value, but the ", part, " is blank"));
    };
    State facts;
    if (layout_.columns.contains("value") && fact != Fact()) {
        if (fact.entity.empty() || fact.attribute.empty() || fact.value.empty()) {
            refuse(fact.entity.empty() ? "entity" : fact.attribute.empty() ? "attribute" : "value");
        }
        facts.push_back(fact);
    }
    for (const StateColumn& state : stateColumns_) {
        if (state.column < row.cells.size() && !row.cells[state.column].empty() &&
            !standsForMissing(row.cells[state.column])) {
            facts.push_back(
                {state.entity.empty() ? fact.entity : state.entity, state.attribute, row.cells[state.column]});
            if (facts.back().entity.empty()) {
                refuse("entity");
            }
        }
    }
    return facts;
}

TableDrafts::Draft& TableDrafts::draftOf(const Row& row) {
    if (const std::string& id = cellOf(row, layout_, "transcript"); !id.empty()) {
        lastId_ = id;
    }
    const auto [place, isNew] = places_.emplace(lastId_, drafts_.size());
    Draft& draft = isNew ? drafts_.emplace_back(Draft{lastId_}) : drafts_[place->second];
    if (const std::string& group = cellOf(row, layout_, "group"); draft.group.empty()) {
        draft.group = group;
    } else if (!group.empty() && group != draft.group) {
        reading_.note(secondGroup, file_, row.line, group);
    }
    return draft;
}

std::int64_t TableDrafts::impliedStep(const Draft& draft, const Row& row, const State& facts) {
    const bool isNumbered = layout_.columns.contains("step");
    if (draft.lastStep >= 0) {
        const DraftStep& last = draft.steps.at(draft.lastStep);
        const std::string& text = cellOf(row, layout_, "text");
        if (text.empty() || (text == last.text && (isNumbered || (!facts.empty() && !startsAgain(last, row, facts))))) {
            return draft.lastStep;
        }
    }
    if (isNumbered) {
        throw Error("the step's number is missing");
    }
    return draft.lastStep + 1;
}

/// Whether a row with the step's own text is the same action once more, and not one more fact of that step.
bool TableDrafts::startsAgain(const DraftStep& step, const Row& row, const State& facts) {
    if (keepsEarlierRules(reading_.options())) {
        return false;
    }
    if (step.states.empty() || !layout_.columns.contains("entity")) {
        return true;
    }
    const auto state = step.states.find(layerOf(row));
    if (state == step.states.end()) {
        return false;
    }
    requireWithinLimit(state->second.size(), maxFactsPerState, "facts in a state");
    const Fact& fact = facts.front();
    const auto earlier = std::ranges::find_if(
        state->second, [&](const Fact& one) { return one.entity == fact.entity && one.attribute == fact.attribute; });
    if (earlier == state->second.end()) {
        return false;
    }
    // A box can hold two things at once, and then some sentence tends to name both.
    const auto isNamed = [text = asciiLower(step.text)](const std::string& value) {
        return findWords(text, asciiLower(value)) != std::string::npos;
    };
    const bool isNew = std::ranges::count(state->second, fact) == 0;
    if (isNew && (listAttributes_.contains(fact.attribute) || (isNamed(earlier->value) && isNamed(fact.value)))) {
        listAttributes_.insert(fact.attribute);
        return false;
    }
    const bool isFurtherValue = isNew && soundsLikeList(fact);
    reading_.note(isFurtherValue ? furtherValue : repeatedText, file_, row.line, step.text);
    return !isFurtherValue;
}

void TableDrafts::finish() {
    std::vector<std::string> withGaps;
    for (Draft& draft : drafts_) {
        Transcript transcript{.id = draft.id, .split = draft.split, .group = draft.group};
        for (auto& entry : draft.steps) {
            DraftStep& step = entry.second;
            reading_.attempt(file_, step.line, [&] {
                if (step.text.empty()) {
                    throw Error(concat("step ", entry.first, " of \"", draft.id, "\" has no text"));
                }
                transcript.steps.push_back({std::move(step.text), {step.states.begin(), step.states.end()}});
            });
        }
        if (transcript.steps.empty()) {
            continue;
        }
        if (draft.steps.rbegin()->first - draft.steps.begin()->first >= std::ssize(transcript.steps)) {
            withGaps.push_back(draft.id);
        }
        reading_.attempt(file_, draft.steps.begin()->second.line, [&] { reading_.add(std::move(transcript)); });
        if (layout_.columns.contains("step")) {
            reading_.noteStepNumber(draft.steps.begin()->first);
        }
        draft.steps.clear();
    }
    if (!withGaps.empty()) {
        reading_.warn(file_.path, {"step_gaps", withGaps.size(),
                                   concat("the step numbers of ", withGaps.size(), " transcripts have gaps, as in \"",
                                          withGaps.front(), "\"."),
                                   "Check that no row is missing."});
    }
}

} // namespace statelens
