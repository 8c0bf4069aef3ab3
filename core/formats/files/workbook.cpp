#include "formats/files/workbook.h"

#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <map>
#include <set>

namespace statelens {
namespace {

constexpr std::size_t maxSheetRows = 1'048'576;
constexpr std::size_t maxSheetColumns = 16'384;

/// Some writers put a namespace's prefix before every name.
bool hasLocalName(std::string_view name, std::string_view local) {
    return name.substr(name.find(':') + 1) == local;
}

std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name) {
    std::vector<pugi::xml_node> children;
    for (const pugi::xml_node child : parent.children()) {
        if (hasLocalName(child.name(), name)) {
            children.push_back(child);
        }
    }
    return children;
}

pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return hasLocalName(child.name(), name); });
}

/// A string is one piece, or runs of several styles.
std::string richTextOf(pugi::xml_node string) {
    std::string text = childNamed(string, "t").text().get();
    for (const pugi::xml_node run : childrenNamed(string, "r")) {
        text += childNamed(run, "t").text().get();
    }
    return replaced(replaced(replaced(text, "_x000D_", ""), "_x000A_", "\n"), "_x005F_", "_");
}

struct CellPlace {
    std::size_t row = 0; ///< both from 1
    std::size_t column = 0;

    auto operator<=>(const CellPlace&) const = default;
};

/// Of a reference such as "AB12".
CellPlace placeNamed(std::string_view reference) {
    CellPlace place;
    for (const char letter : reference.substr(0, 12)) {
        if (letter >= 'A' && letter <= 'Z') {
            place.column = place.column * 26 + (letter - 'A' + 1);
        } else if (letter >= '0' && letter <= '9') {
            place.row = place.row * 10 + (letter - '0');
        }
    }
    return place;
}

/// A date is a number whose format has days, years, hours or seconds outside its quotes and brackets.
bool isDateFormat(int id, std::string_view code) {
    char closing = 0;
    for (const char letter : asciiLower(code)) {
        if (closing != 0) {
            closing = letter == closing || closing == '\\' ? '\0' : closing;
        } else if (letter == '"' || letter == '\\' || letter == '[') {
            closing = letter == '[' ? ']' : letter;
        } else if (contains("dyhs", {&letter, 1})) {
            return true;
        }
    }
    return (id >= 14 && id <= 22) || (id >= 45 && id <= 47);
}

/// As in "2024-03-01", "2024-03-01 14:30:00" or "14:30:00".
std::string dateOf(double serial, bool countsFrom1904) {
    using namespace std::chrono;
    const seconds elapsed(std::llround(serial * 86'400));
    const sys_days epoch = countsFrom1904 ? year(1904) / 1 / 1 : year(1899) / 12 / 30;
    const year_month_day date(epoch + floor<days>(elapsed));
    const hh_mm_ss time(elapsed % days(1));
    const auto two = [](auto number) { return concat(std::setw(2), std::setfill('0'), number); };
    std::vector<std::string> parts;
    if (serial >= 1) {
        parts.push_back(concat(int(date.year()), "-", two(unsigned(date.month())), "-", two(unsigned(date.day()))));
    }
    if (serial < 1 || time.to_duration() != seconds(0)) {
        parts.push_back(
            concat(two(time.hours().count()), ":", two(time.minutes().count()), ":", two(time.seconds().count())));
    }
    return join(parts, " ");
}

std::string asTabSeparatedCell(const std::string& value) {
    return value.find_first_of("\t\r\n\"") == std::string::npos ? value : '"' + replaced(value, "\"", "\"\"") + '"';
}

class WorkbookReader {
public:
    WorkbookReader(const std::filesystem::path& file, const Archive& archive, UnpackingBudget& budget)
        : file_(file), budget_(budget) {
        for (const ArchiveMember& member : archive.members) {
            parts_[member.name] = member.bytes;
        }
    }

    std::vector<Sheet> sheets() {
        std::map<std::string, std::string> targets;
        const pugi::xml_document relations = parse("xl/_rels/workbook.xml.rels");
        for (const pugi::xml_node relation : relations.document_element().children()) {
            const std::string_view type = relation.attribute("Type").value();
            // A target starts from the workbook's folder, or from the archive's root.
            const std::filesystem::path target = std::filesystem::path("/xl") / relation.attribute("Target").value();
            const std::string part = target.lexically_normal().relative_path().string();
            if (type.ends_with("/sharedStrings")) {
                readStrings(part);
            } else if (type.ends_with("/styles")) {
                readStyles(part);
            }
            targets[relation.attribute("Id").value()] = part;
        }
        const pugi::xml_document workbook = parse("xl/workbook.xml");
        countsFrom1904_ = childNamed(workbook.document_element(), "workbookPr").attribute("date1904").as_bool();
        std::vector<Sheet> sheets;
        for (const pugi::xml_node entry : childrenNamed(childNamed(workbook.document_element(), "sheets"), "sheet")) {
            const pugi::xml_attribute id =
                entry.find_attribute([](pugi::xml_attribute one) { return hasLocalName(one.name(), "id"); });
            Sheet sheet{.name = entry.attribute("name").value(),
                        .isHidden = std::string_view(entry.attribute("state").as_string("visible")) != "visible"};
            readCells(parse(targets[id.value()]).document_element(), sheet);
            if (!trim(sheet.text).empty()) {
                sheets.push_back(std::move(sheet));
            }
        }
        return sheets;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        throw FileError(file_, "the workbook is damaged: " + cause);
    }

    /// Each part is given once, or a small file could have a large one parsed for each of a million sheets.
    pugi::xml_document parse(const std::string& part) {
        const auto content = parts_.extract(part);
        if (content.empty()) {
            refuse(concat("it lacks \"", part, '"'));
        }
        pugi::xml_document document;
        const pugi::xml_parse_result result = document.load_buffer(content.mapped().data(), content.mapped().size(),
                                                                   pugi::parse_default | pugi::parse_ws_pcdata_single);
        if (!result) {
            refuse(concat(part, ": ", result.description()));
        }
        return document;
    }

    void readStrings(const std::string& part) {
        const pugi::xml_document table = parse(part);
        std::ranges::transform(childrenNamed(table.document_element(), "si"), std::back_inserter(strings_), richTextOf);
    }

    void readStyles(const std::string& part) {
        const pugi::xml_document styles = parse(part);
        std::set<int> dateFormats;
        for (const pugi::xml_node format : childrenNamed(childNamed(styles.document_element(), "numFmts"), "numFmt")) {
            if (isDateFormat(0, format.attribute("formatCode").value())) {
                dateFormats.insert(format.attribute("numFmtId").as_int());
            }
        }
        for (const pugi::xml_node style : childrenNamed(childNamed(styles.document_element(), "cellXfs"), "xf")) {
            const int id = style.attribute("numFmtId").as_int();
            isDateStyle_.push_back(dateFormats.contains(id) || isDateFormat(id, ""));
        }
    }

    /// Nothing for an error, or for a formula that has never been worked out.
    std::optional<std::string> valueOf(pugi::xml_node cell) const {
        const std::string_view type = cell.attribute("t").value();
        const pugi::xml_text stored = childNamed(cell, "v").text();
        const std::string_view text = stored.get();
        if (type == "inlineStr") {
            return richTextOf(childNamed(cell, "is"));
        }
        if (type == "e" || (text.empty() && type != "str" && !childNamed(cell, "f").empty())) {
            return std::nullopt;
        }
        if (text.empty() || type == "str" || type == "d") {
            return std::string(text);
        }
        if (type == "s") {
            if (stored.as_ullong() >= strings_.size()) {
                refuse("a cell names a string that is not there");
            }
            return strings_[stored.as_ullong()];
        }
        if (type == "b") {
            return stored.as_bool() ? "TRUE" : "FALSE";
        }
        return numberAsShown(text, cell.attribute("s").as_uint());
    }

    std::string numberAsShown(std::string_view text, std::size_t style) const {
        constexpr double lastDate = 2'958'465;
        double number = 0;
        if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
            return std::string(text);
        }
        if (style < isDateStyle_.size() && isDateStyle_[style] && number >= 0 && number <= lastDate) {
            return dateOf(number, countsFrom1904_);
        }
        // A spreadsheet shows 15 digits, and stores 0.1 as 0.10000000000000001.
        return text.find('.') == std::string_view::npos ? std::string(text) : concat(std::setprecision(15), number);
    }

    void readCells(pugi::xml_node worksheet, Sheet& sheet) {
        std::map<CellPlace, std::size_t> lastRowOfMerged;
        for (const pugi::xml_node merged : childrenNamed(childNamed(worksheet, "mergeCells"), "mergeCell")) {
            const std::vector<std::string_view> corners = split(merged.attribute("ref").value(), ":");
            lastRowOfMerged[placeNamed(corners.front())] = placeNamed(corners.back()).row;
        }
        // A merged cell holds in each of its rows. This has its value and its last row, by column.
        std::map<std::size_t, std::pair<std::string, std::size_t>> carried;
        std::size_t rows = 0;
        for (const pugi::xml_node row : childrenNamed(childNamed(worksheet, "sheetData"), "row")) {
            CellPlace place{row.attribute("r").as_ullong(rows + 1)};
            if (place.row <= rows || place.row > maxSheetRows) {
                refuse(concat("the rows of \"", sheet.name, "\" are out of order"));
            }
            append(sheet, std::string(place.row - std::exchange(rows, place.row) - 1, '\n'));
            std::erase_if(carried, [&](const auto& entry) { return entry.second.second < place.row; });
            std::map<std::size_t, std::string> values;
            for (const auto& [column, merged] : carried) {
                values[column] = merged.first;
            }
            for (const pugi::xml_node cell : childrenNamed(row, "c")) {
                const std::string_view reference = cell.attribute("r").value();
                place.column = reference.empty() ? place.column + 1 : placeNamed(reference).column;
                if (place.column == 0 || place.column > maxSheetColumns) {
                    refuse(concat("a cell of \"", sheet.name, "\" has no column"));
                }
                const std::optional<std::string> value = valueOf(cell);
                if (!value) {
                    sheet.cellsWithoutValue.emplace_back(reference);
                } else if (!value->empty()) {
                    // Many cells can share one long string, so each use is paid for before it is kept.
                    budget_.spend(file_, value->size());
                    values[place.column] = *value;
                    if (lastRowOfMerged.contains(place)) {
                        carried[place.column] = {*value, lastRowOfMerged[place]};
                    }
                }
            }
            appendRow(sheet, values);
        }
    }

    void appendRow(Sheet& sheet, const std::map<std::size_t, std::string>& values) {
        std::size_t last = 1;
        for (const auto& [column, value] : values) {
            append(sheet, std::string(column - std::exchange(last, column), '\t') + asTabSeparatedCell(value));
        }
        append(sheet, "\n");
    }

    void append(Sheet& sheet, std::string_view text) {
        budget_.spend(file_, text.size());
        sheet.text.append(text);
    }

    const std::filesystem::path& file_;
    UnpackingBudget& budget_;
    std::map<std::string, std::string_view> parts_;
    std::vector<std::string> strings_;
    std::vector<bool> isDateStyle_;
    bool countsFrom1904_ = false;
};

} // namespace

bool isWorkbook(const Archive& archive) {
    return std::ranges::count(archive.members, "xl/workbook.xml", &ArchiveMember::name) > 0;
}

std::vector<Sheet> sheetsOf(const std::filesystem::path& file, const Archive& archive, UnpackingBudget& budget) {
    return WorkbookReader(file, archive, budget).sheets();
}

} // namespace statelens
