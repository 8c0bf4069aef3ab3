#include "corpus/splits.h"
#include "formats/readers.h"
#include "formats/table.h"
#include "formats/table/table_layout.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace statelens {
namespace {

struct DraftStep {
    std::string text;
    std::size_t line = 0; ///< of its text, or else of its first row
    std::map<std::string, State> states;
};

struct Draft {
    std::string id;
    std::string split;
    std::map<std::int64_t, DraftStep> steps;
    std::int64_t lastStep = -1; ///< of its latest row
};

/// Gathers rows into transcripts. A blank id, step or text repeats the row above, as a merged cell does.
class TableDrafts {
public:
    TableDrafts(TableLayout layout, std::string fileName) : layout_(std::move(layout)), lastId_(std::move(fileName)) {}

    void add(const Row& row) {
        requireWholeRow(row, layout_);
        const auto cell = [&](const char* role) -> const std::string& { return cellOf(row, layout_, role); };
        const Fact fact{cell("entity"), cell("attribute"), cell("value")};
        const bool hasFact = fact != Fact();
        if (hasFact && (fact.entity.empty() || fact.attribute.empty() || fact.value.empty())) {
            throw Error(concat("a fact needs an entity, an attribute and a value, but the ",
                               fact.entity.empty()      ? "entity"
                               : fact.attribute.empty() ? "attribute"
                                                        : "value",
                               " is blank"));
        }
        Draft& draft = draftOf(cell("transcript"));
        const std::string& text = cell("text");
        const std::int64_t number = cell("step").empty() ? impliedStep(draft, text, hasFact) : stepNumber(cell("step"));
        takeSplit(draft, cell("split"));
        DraftStep& step = draft.steps.try_emplace(draft.lastStep = number, DraftStep{.line = row.line}).first->second;
        if (!text.empty() && !step.text.empty() && text != step.text) {
            throw Error(concat("step ", number, " of \"", draft.id, "\" has another text on line ", step.line));
        }
        if (step.text.empty() && !text.empty()) {
            step.text = text;
            step.line = row.line;
        }
        if (hasFact || !cell("layer").empty()) {
            State& state = step.states[cell("layer").empty() ? goldLayer : cell("layer")];
            state.insert(state.end(), hasFact ? 1 : 0, fact);
        }
    }

    std::vector<Draft>& drafts() { return drafts_; }

private:
    Draft& draftOf(const std::string& id) {
        lastId_ = id.empty() ? lastId_ : id;
        const auto [place, isNew] = places_.emplace(lastId_, drafts_.size());
        return isNew ? drafts_.emplace_back(Draft{lastId_}) : drafts_[place->second];
    }

    std::int64_t impliedStep(const Draft& draft, const std::string& text, bool hasFact) const {
        const bool isNumbered = layout_.columns.contains("step");
        const bool repeats = draft.lastStep >= 0 && text == draft.steps.at(draft.lastStep).text;
        if (draft.lastStep >= 0 && (text.empty() || (repeats && (hasFact || isNumbered)))) {
            return draft.lastStep;
        }
        if (isNumbered) {
            throw Error("the step's number is missing");
        }
        return draft.lastStep + 1;
    }

    static void takeSplit(Draft& draft, const std::string& cell) {
        const std::string split = standardSplit(cell).empty() ? cell : standardSplit(cell);
        if (!split.empty() && !draft.split.empty() && split != draft.split) {
            throw Error(concat('"', draft.id, "\" is in the split ", split, " here, and in ", draft.split, " above"));
        }
        draft.split = split.empty() ? draft.split : split;
    }

    TableLayout layout_;
    std::string lastId_;
    std::vector<Draft> drafts_;
    std::unordered_map<std::string, std::size_t> places_;
};

void requireColumns(const SourceFile& file, const TableLayout& layout, Reading& reading) {
    const auto refuse = [&](const std::string& cause) {
        throw UnmappedTable(file.path, layout.header.line,
                            concat(cause, "; the columns are ", join(layout.header.cells, ", ").substr(0, 300)));
    };
    const auto& mapping = reading.options().columns;
    for (const auto& [role, name] : mapping) {
        if (!name.empty() && !layout.columns.contains(role)) {
            refuse(concat("no column is called \"", name, '"'));
        }
    }
    std::vector<std::string> unused;
    for (std::size_t column = 0; column < layout.header.cells.size(); ++column) {
        const auto isIt = [&](const auto& entry) { return entry.second == column; };
        if (std::ranges::none_of(layout.columns, isIt) && !layout.header.cells[column].empty()) {
            unused.push_back(layout.header.cells[column]);
        }
    }
    const auto has = [&](const char* role) { return layout.columns.contains(role); };
    const bool hasFacts = has("entity") || has("attribute") || has("value");
    for (const std::string role : {"text", "entity", "attribute", "value", "transcript"}) {
        // Without ids all rows make one transcript, which is a guess if another column could hold them.
        const bool isNeeded =
            role == "transcript" ? !unused.empty() && !mapping.contains(role) : role == "text" || hasFacts;
        if (isNeeded && !layout.columns.contains(role)) {
            refuse(concat("no column is called \"", role, '"'));
        }
    }
    if (!unused.empty()) {
        reading.warn(file.path, {"unread_columns", unused.size(),
                                 "these columns are not read: " + join(unused, ", ").substr(0, 300) + ".",
                                 "Give one a role with --columns, if it has one."});
    }
}

std::string readTable(const SourceFile& file, Reading& reading) {
    const TableLayout layout = findTableLayout(file, reading.options().columns).value();
    requireColumns(file, layout, reading);
    TableDrafts table(layout, file.path.stem().string());
    forEachRow(file.text, layout.delimiter, [&](Row& row) {
        if (row.line > layout.header.line && row.cells != layout.header.cells) {
            reading.attempt(file.path, row.line, [&] { table.add(row); });
        }
        return true;
    });
    std::vector<std::string> withGaps;
    for (Draft& draft : table.drafts()) {
        Transcript transcript{.id = draft.id, .split = draft.split};
        for (auto& [number, step] : draft.steps) {
            reading.attempt(file.path, step.line, [&, number = number, &step = step] {
                if (step.text.empty()) {
                    throw Error(concat("step ", number, " of \"", draft.id, "\" has no text"));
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
        reading.attempt(file.path, draft.steps.begin()->second.line, [&] { reading.add(std::move(transcript)); });
        if (layout.columns.contains("step")) {
            reading.noteStepNumber(draft.steps.begin()->first);
        }
        draft.steps.clear();
    }
    if (!withGaps.empty()) {
        reading.warn(file.path, {"step_gaps", withGaps.size(),
                                 concat("the step numbers of ", withGaps.size(), " transcripts have gaps, as in \"",
                                        withGaps.front(), "\"."),
                                 "Check that no row is missing."});
    }
    return "table";
}

} // namespace

Reader tableReader() {
    return {[](const SourceFile& file, const ReadOptions& options) {
                return findTableLayout(file, options.columns).has_value();
            },
            readTable};
}

} // namespace statelens
