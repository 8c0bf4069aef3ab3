#include "formats/published/propara.h"
#include "formats/readers.h"
#include "formats/table/csv.h"

#include <algorithm>

namespace statelens {
namespace {

/// A row is the paragraph's id, the row's label, a sentence, and then a cell for each participant.
constexpr std::size_t firstParticipant = 3;

constexpr Doubt strayGridRow{"unread_lines", "rows or cells are no part of a paragraph's grid, and are not read",
                             "A grid has a PARTICIPANTS row, and then state1, event1, state2 and so on."};

std::string gridLabelOf(const Row& row) {
    return row.cells.size() > 1 ? replaced(asciiLower(row.cells[1]), " ", "") : "";
}

bool opensGrid(const Row& row) {
    return row.cells.size() >= firstParticipant &&
           (gridLabelOf(row) == "sid" || asciiLower(row.cells[2]) == "participants");
}

/// The grids were made in a spreadsheet, and get saved with other separators too.
std::optional<char> gridDelimiterOf(const SourceFile& file) {
    for (const char delimiter : {'\t', ',', ';'}) {
        bool hasHeader = false;
        bool hasState = false;
        for (const Line& line : file.firstLines(10)) {
            forEachRow(line.text.substr(0, 200), delimiter, [&](const Row& row) {
                hasHeader = hasHeader || opensGrid(row);
                hasState = hasState || gridLabelOf(row) == "state1";
                return true;
            });
        }
        if (hasHeader && hasState) {
            return delimiter;
        }
    }
    return std::nullopt;
}

class GridParagraph {
public:
    explicit GridParagraph(const Row& header)
        : paragraph_{.id = header.cells[0],
                     .participants = {header.cells.begin() + firstParticipant, header.cells.end()}} {
        paragraph_.places.resize(paragraph_.participants.size());
    }

    /// False if the row, or a part of it, has no place in a grid. Throws an Error for one that is out of order.
    bool add(const Row& row) {
        const std::string label = gridLabelOf(row);
        const std::string sentence = row.cells.size() > 2 ? row.cells[2] : "";
        const bool isState = label.starts_with("state");
        if (!isState && !label.starts_with("event")) {
            return asciiLower(sentence).starts_with("prompt:");
        }
        const std::string expected =
            concat(states_ > paragraph_.sentences.size() ? "event" : "state", paragraph_.sentences.size() + 1);
        if (label != expected || (!row.cells[0].empty() && row.cells[0] != paragraph_.id)) {
            throw Error(concat("expected ", expected, " of paragraph ", paragraph_.id, ", but found ", excerptOf(label),
                               " of ", excerptOf(row.cells[0])));
        }
        if (row.isUnclosed || (!isState && sentence.empty())) {
            throw Error(row.isUnclosed ? "a quote is opened here and never closed" : "the event has no sentence");
        }
        if (isState) {
            addPlaces(row);
            return sentence.empty();
        }
        paragraph_.sentences.push_back(sentence);
        return row.cells.size() == firstParticipant;
    }

    const ProParaParagraph& paragraph() const { return paragraph_; }

private:
    void addPlaces(const Row& row) {
        const std::size_t count = paragraph_.places.size();
        const auto places = std::span(row.cells).subspan(std::min(firstParticipant, row.cells.size()));
        if (places.size() != count || std::ranges::count(places, "") > 0) {
            throw Error(concat("the row needs a place, - or ? for each of the ", count, " participants"));
        }
        for (std::size_t index = 0; index < count; ++index) {
            paragraph_.places[index].push_back(places[index]);
        }
        ++states_;
    }

    ProParaParagraph paragraph_;
    std::size_t states_ = 0;
};

std::string readGrids(const SourceFile& file, Reading& reading) {
    const char delimiter = gridDelimiterOf(file).value_or('\t');
    std::optional<GridParagraph> grid;
    std::size_t firstLine = 0;
    bool isBad = false; // A bad row is named once, and its paragraph is left out.
    const auto finishGrid = [&] {
        if (grid && !isBad) {
            reading.attempt(file, firstLine, [&] { reading.add(transcriptOf(grid->paragraph())); });
        }
    };
    const auto takeRow = [&](const Row& row) {
        if (opensGrid(row)) {
            finishGrid();
            grid.emplace(row);
            firstLine = row.line;
            isBad = false;
        } else if (!isBad) {
            isBad = !reading.attempt(file, row.line, [&] {
                if (!grid || !grid->add(row)) {
                    reading.note(strayGridRow, file, row.line, join(row.cells, " "));
                }
            });
        }
        return true;
    };
    forEachRow(file.text, delimiter, takeRow, quotingOf(file.text, delimiter));
    finishGrid();
    return "propara-grids";
}

} // namespace

Reader proParaGridReader() {
    return {.name = "propara-grids",
            .recognises = [](const SourceFile& file,
                             const ReadOptions&) { return !file.isJson() && gridDelimiterOf(file); },
            .read = readGrids,
            .isPublished = true,
            .since = Edition::Third};
}

} // namespace statelens
