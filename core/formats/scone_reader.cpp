#include "formats/scone_reader.h"

#include "worlds/alchemy/wording.h"

#include <algorithm>

namespace statelens {
namespace {

using Cells = std::vector<std::string>;

/// A spreadsheet wraps a cell in quotes and doubles those inside. SCONE's own files quote nothing.
std::string unquoted(std::string_view cell) {
    if (cell.size() < 2 || !cell.starts_with('"') || !cell.ends_with('"')) {
        return std::string(cell);
    }
    std::vector<std::string> pieces;
    for (const std::string_view piece : split(cell.substr(1, cell.size() - 2), "\"\"")) {
        if (piece.find('"') != std::string_view::npos) {
            return std::string(cell);
        }
        pieces.emplace_back(piece);
    }
    return std::string(trim(join(pieces, "\"")));
}

/// Without the empty cells with which a spreadsheet pads a row.
Cells cellsOf(std::string_view line) {
    Cells cells;
    for (const std::string_view cell : split(line, "\t")) {
        cells.push_back(unquoted(trim(cell)));
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

std::vector<std::string_view> itemsOf(std::string_view state) {
    std::vector<std::string_view> items = split(state, " ");
    std::erase(items, std::string_view());
    return items;
}

void refuseOtherDomains(const SourceFile& file) {
    constexpr std::size_t scenePositions = 10;
    const Line& line = file.lines.front();
    const Cells cells = cellsOf(line.text.substr(0, maxStepBytes));
    const auto items = itemsOf(cells.size() > 1 ? std::string_view(cells[1]) : "");
    const auto isShape = [](std::string_view item) { return item.size() == 3 && item[2] >= '0' && item[2] <= '9'; };
    const bool isScene = items.size() == scenePositions;
    if (isScene || (!items.empty() && std::ranges::all_of(items, isShape))) {
        throw ForeignFile(file.path, line.number,
                          concat("this is SCONE's ", isScene ? "Scene" : "Tangrams",
                                 " domain, which is not supported; StateLens reads SCONE's Alchemy files"));
    }
}

alchemy::Beaker readBeaker(std::string_view item, std::size_t position) {
    const std::string prefix = std::to_string(position + 1) + ':';
    if (!item.starts_with(prefix) || item == prefix) {
        throw Error(concat("expected \"", prefix, "\" and colours or _, but found \"", item.substr(0, 40), "\""));
    }
    const std::string letters = asciiLower(item.substr(prefix.size()));
    alchemy::Beaker units;
    if (letters == "_") {
        return units;
    }
    for (const char letter : letters) {
        const auto colour = std::ranges::find(alchemy::allColours, letter, [](auto one) { return nameOf(one)[0]; });
        if (colour == alchemy::allColours.end()) {
            throw Error(
                concat("\"", item.substr(0, 40), "\" has an unknown colour; the letters are b, g, o, p, r and y"));
        }
        units.push_back(*colour);
    }
    if (units.size() > alchemy::beakerCapacity) {
        throw Error(concat("beaker ", position + 1, " has ", units.size(), " units, but a beaker holds at most ",
                           alchemy::beakerCapacity));
    }
    return units;
}

alchemy::Bench readBench(const Cells& cells, std::size_t column) {
    try {
        const auto items = itemsOf(cells[column]);
        if (items.size() != alchemy::beakerCount) {
            throw Error(concat("expected a state of ", alchemy::beakerCount, " beakers, but found \"",
                               cells[column].substr(0, 80), "\""));
        }
        alchemy::Bench bench;
        for (std::size_t position = 0; position < bench.size(); ++position) {
            bench[position] = readBeaker(items[position], position);
        }
        return bench;
    } catch (const Error& failure) {
        throw Error(concat("column ", column + 1, ": ", failure.what()));
    }
}

std::string splitOf(const std::string& id) {
    const std::string lower = asciiLower(id);
    for (const std::string split : {"train", "dev", "test"}) {
        if (lower.starts_with(split + '-')) {
            return split;
        }
    }
    return "";
}

Transcript readTranscript(const Cells& cells) {
    if (cells.size() == 1) {
        throw Error("there are no tabs here; every line needs an id, a state, and instructions with their states, "
                    "separated by tabs");
    }
    if (cells[0].empty()) {
        throw Error("column 1: the id is missing");
    }
    requireWithinLimit(cells.size() / 2, maxStepsPerTranscript, "steps");

    const alchemy::Bench opening = readBench(cells, 1);
    Transcript transcript{.id = cells[0], .domain = std::string(alchemy::domainName), .split = splitOf(cells[0])};
    transcript.steps.push_back(
        {.text = alchemy::describe(opening), .states = {{goldLayer, alchemy::stateOf(opening)}}});
    for (std::size_t column = 2; column < cells.size(); column += 2) {
        if (cells[column].empty()) {
            throw Error(concat("column ", column + 1, ": the instruction is missing"));
        }
        if (column + 1 == cells.size()) {
            throw Error(concat("column ", column + 2,
                               ": the state after the last instruction is missing; write ? if it "
                               "is unknown"));
        }
        requireWithinLimit(cells[column].size(), maxStepBytes, "bytes of text");
        Step& step = transcript.steps.emplace_back(Step{.text = cells[column]});
        if (cells[column + 1] != "?") {
            step.states[goldLayer] = alchemy::stateOf(readBench(cells, column + 1));
        }
    }
    return transcript;
}

} // namespace

bool SconeReader::recognises(const SourceFile& file) const {
    // Looking past the first lines, and at any separator, lets read() name a title row or a missing tab.
    constexpr std::size_t linesToTry = 5;
    return std::ranges::any_of(file.lines.first(std::min(linesToTry, file.lines.size())), [](const Line& line) {
        const auto state = line.text.find("1:");
        return state != std::string_view::npos && line.text.substr(state, 10).find(" 2:") != std::string_view::npos;
    });
}

std::vector<Transcript> SconeReader::read(const SourceFile& file, const Task& task) const {
    refuseOtherDomains(file);
    return readTranscriptLines(file, task, [](const Line& line) {
        const Cells cells = cellsOf(line.text);
        return cells.empty() ? std::nullopt : std::optional(readTranscript(cells));
    });
}

} // namespace statelens
