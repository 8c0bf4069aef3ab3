#include "formats/readers.h"

#include "worlds/alchemy/wording.h"
#include "worlds/slot_world.h"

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

/// The value of an item such as "3:gg".
std::string valueAt(std::string_view item, std::size_t position) {
    const std::string prefix = std::to_string(position + 1) + ':';
    if (!item.starts_with(prefix) || item == prefix) {
        throw Error(concat("expected \"", prefix, "\" and what is there, but found \"", item.substr(0, 40), "\""));
    }
    return asciiLower(item.substr(prefix.size()));
}

alchemy::Beaker readBeaker(std::string_view item, std::size_t position) {
    const std::string letters = valueAt(item, position);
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

using Items = std::vector<std::string_view>;

void requireCount(const Items& items, std::size_t least, std::size_t most, std::string_view what) {
    if (items.size() < least || items.size() > most) {
        throw Error(concat("expected a state of ", least < most ? "up to " : "", most, " ", what, ", but found \"",
                           join({items.begin(), items.end()}, " ").substr(0, 80), "\""));
    }
}

State readBeakers(const Items& items) {
    requireCount(items, alchemy::beakerCount, alchemy::beakerCount, "beakers");
    alchemy::Bench bench;
    for (std::size_t position = 0; position < bench.size(); ++position) {
        bench[position] = readBeaker(items[position], position);
    }
    return alchemy::stateOf(bench);
}

State readPeople(const Items& items) {
    static const std::map<char, std::string> colours{{'b', "blue"}, {'g', "green"},  {'o', "orange"}, {'p', "purple"},
                                                     {'r', "red"},  {'y', "yellow"}, {'_', "no"}};
    requireCount(items, 10, 10, "positions");
    State state;
    for (const std::string_view item : items) {
        const std::string letters = valueAt(item, state.size());
        if (letters.size() != 2 || !colours.contains(letters[0]) || !colours.contains(letters[1]) ||
            (letters[0] == '_' && letters[1] != '_')) {
            throw Error(concat('"', item.substr(0, 40), "\" must give a shirt and a hat, by b, g, o, p, r, y or _"));
        }
        const std::string person = colours.at(letters[0]) + " shirt and " + colours.at(letters[1]) + " hat";
        state.push_back(SlotWorld::factOf(state.size(), letters == "__" ? "empty" : person));
    }
    return state;
}

State readShapes(const Items& items) {
    constexpr std::size_t positions = 5;
    requireCount(items, 0, positions, "shapes");
    State state;
    for (std::size_t position = 0; position < positions; ++position) {
        const std::string shape = position < items.size() ? valueAt(items[position], position) : "";
        if (!shape.empty() && (shape.size() > 1 || shape < "0" || shape > "4")) {
            throw Error(concat('"', items[position].substr(0, 40), "\" must give a shape from 0 to 4"));
        }
        state.push_back(SlotWorld::factOf(position, shape.empty() ? "empty" : "shape " + shape));
    }
    return state;
}

struct SconeDomain {
    std::string name;
    State (*read)(const Items&);
};

/// The domain of the first state among the first lines that reads as one. Looking past the very first, and at any
/// separator, lets a title row or a missing tab be named as the fault.
std::optional<SconeDomain> domainOf(const SourceFile& file) {
    const std::array<SconeDomain, 3> domains{
        {{"alchemy", readBeakers}, {"scene", readPeople}, {"tangrams", readShapes}}};
    for (const Line& line : file.firstLines(10)) {
        const std::string text = replaced(replaced(line.text.substr(0, 2000), ",", "\t"), ";", "\t");
        const Cells cells = cellsOf(replaced(text, "  ", "\t"));
        for (const std::string& cell : cells) {
            for (const SconeDomain& domain :
                 cell.starts_with("1:") && (contains(cell, " 2:") || &cell == cells.data() + 1)
                     ? std::span(domains)
                     : std::span<const SconeDomain>()) {
                try {
                    return domain.read(itemsOf(cell)), domain;
                } catch (const Error&) {
                    continue;
                }
            }
        }
    }
    const auto mentionsState = [](const Line& line) {
        return contains(line.text, "\t1:") && contains(line.text, " 2:");
    };
    return std::ranges::any_of(file.firstLines(10), mentionsState) ? std::optional(domains[0]) : std::nullopt;
}

State readState(const Cells& cells, std::size_t column, const SconeDomain& domain) {
    try {
        return domain.read(itemsOf(column < cells.size() ? std::string_view(cells[column]) : ""));
    } catch (const Error& failure) {
        throw Error(concat("column ", column + 1, ": ", failure.what()));
    }
}

std::string splitOf(const std::string& id) {
    const std::string lower = asciiLower(id);
    for (std::string split : {"train", "dev", "test"}) {
        if (lower.starts_with(split + '-')) {
            return split;
        }
    }
    return "";
}

Transcript readTranscript(const Cells& cells, const SconeDomain& domain) {
    if (cells.size() == 1) {
        throw Error("there are no tabs here; every line needs an id, a state, and instructions with their states, "
                    "separated by tabs");
    }
    if (cells[0].empty()) {
        throw Error("column 1: the id is missing");
    }
    const World& world = worldNamed(domain.name);
    const State opening = readState(cells, 1, domain);
    Transcript transcript{.id = cells[0], .domain = domain.name, .split = splitOf(cells[0])};
    // The fragments of one transcript in the "orig" files repeat its id, which has no split.
    transcript.group = transcript.split.empty() ? transcript.id : "";
    transcript.steps.push_back({join(world.statePhrases(opening), ", "), {{goldLayer, opening}}});
    for (std::size_t column = 2; column < cells.size(); column += 2) {
        if (cells[column].empty()) {
            throw Error(concat("column ", column + 1, ": the instruction is missing"));
        }
        // An empty row of shapes is an empty cell.
        if (column + 1 == cells.size() && domain.read != readShapes) {
            throw Error(concat("column ", column + 2,
                               ": the state after the last instruction is missing; write ? if it "
                               "is unknown"));
        }
        Step& step = transcript.steps.emplace_back(Step{.text = cells[column]});
        if (column + 1 == cells.size() || cells[column + 1] != "?") {
            step.states[goldLayer] = readState(cells, column + 1, domain);
        }
    }
    return transcript;
}

std::string readScone(const SourceFile& file, Reading& reading) {
    const std::optional<SconeDomain> domain = domainOf(file);
    if (!domain) {
        throw ForeignFile(file.path, file.lines.front().number, "this has no state of SCONE, such as \"1:gg 2:_\"");
    }
    reading.forEachLine(file, [&](const Line& line) {
        if (const Cells cells = cellsOf(line.text); !cells.empty()) {
            reading.add(readTranscript(cells, *domain));
        }
    });
    return "scone-" + domain->name;
}

} // namespace

Reader sconeReader() {
    return {.name = "scone",
            .recognises = [](const SourceFile& file, const ReadOptions&) { return !file.isJson() && domainOf(file); },
            .read = readScone,
            .isPublished = true};
}

} // namespace statelens
