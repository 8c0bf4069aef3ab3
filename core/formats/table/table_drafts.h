#pragma once

#include "formats/table/state_columns.h"

#include <unordered_map>

namespace statelens {

/// Gathers rows into transcripts. A blank id, step or text repeats the row above, as a merged cell does. The arguments
/// must outlive it.
class TableDrafts {
public:
    TableDrafts(const SourceFile& file, const TableLayout& layout, std::vector<StateColumn> stateColumns,
                Reading& reading);

    /// Throws an Error for a row that cannot be read.
    void add(Row& row);
    /// Adds the transcripts to the reading.
    void finish();

private:
    struct DraftStep {
        std::string text;
        std::size_t line = 0; ///< of its text, or else of its first row
        std::map<std::string, State> states;
    };
    struct Draft {
        std::string id;
        std::string split;
        std::string group;
        std::map<std::int64_t, DraftStep> steps;
        std::int64_t lastStep = -1; ///< of its latest row
    };

    void blankMissingCells(Row& row);
    State factsIn(const Row& row) const;
    Draft& draftOf(const Row& row);
    std::int64_t impliedStep(const Draft& draft, const Row& row, const State& facts);
    bool startsAgain(const DraftStep& step, const Row& row, const State& facts);
    const std::string& layerOf(const Row& row) const;

    const SourceFile& file_;
    const TableLayout& layout_;
    std::vector<StateColumn> stateColumns_;
    Reading& reading_;
    std::string lastId_;
    std::vector<Draft> drafts_;
    std::unordered_map<std::string, std::size_t> places_;
    std::set<std::string> listAttributes_; ///< which have been seen with several values at once
};

} // namespace statelens
