#include "formats/table/csv.h"

#include "support/strings.h"

#include <algorithm>
#include <csv.h>
#include <utility>

namespace statelens {
namespace {

/// Removes the first line and its end from the text.
std::string_view takeTextLine(std::string_view& text) {
    const auto* const end = std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    return line;
}

/// libcsv, fed a line at a time, since it does not count lines.
class RowParser {
public:
    RowParser(char delimiter, bool isStrict) : delimiter_(delimiter), isStrict_(isStrict) { start(); }
    ~RowParser() { csv_free(&parser_); }
    RowParser(const RowParser&) = delete;
    RowParser& operator=(const RowParser&) = delete;

    /// Removes a row of at most `mostLines` from the text, and counts its lines. The row is unclosed if it does not end
    /// there, or if it breaks the rules of a strict parser.
    Row take(std::string_view& text, std::size_t& lines, std::size_t mostLines = SIZE_MAX) {
        isComplete_ = false;
        bool isValid = true;
        for (lines = 0; isValid && !isComplete_ && !text.empty() && lines < mostLines; ++lines) {
            isValid = feed(takeTextLine(text)) && feed("\n");
        }
        const bool isUnclosed = !isComplete_;
        if (isUnclosed) {
            csv_fini(&parser_, onCell, onRowEnd, this);
            csv_free(&parser_);
            start();
        }
        return {.cells = std::exchange(cells_, {}), .isUnclosed = isUnclosed};
    }

private:
    void start() {
        csv_init(&parser_, CSV_REPALL_NL | (isStrict_ ? CSV_STRICT : 0));
        csv_set_delim(&parser_, delimiter_);
        csv_set_blk_size(&parser_, 1 << 16);
        // By default it drops tabs around a cell, and with them a tab-separated row's empty cells.
        csv_set_space_func(&parser_, [](unsigned char letter) -> int { return letter == ' '; });
    }

    bool feed(std::string_view bytes) {
        return csv_parse(&parser_, bytes.data(), bytes.size(), onCell, onRowEnd, this) == bytes.size();
    }

    // These are called from C, so they hand their results back instead of running code that can throw through it.
    static void onCell(void* bytes, std::size_t size, void* self) {
        static_cast<RowParser*>(self)->cells_.emplace_back(trim({static_cast<const char*>(bytes), size}));
    }
    static void onRowEnd(int /*terminator*/, void* self) { static_cast<RowParser*>(self)->isComplete_ = true; }

    char delimiter_;
    bool isStrict_;
    csv_parser parser_{};
    std::vector<std::string> cells_;
    bool isComplete_ = false;
};

Row unquotedRow(std::string_view line, char delimiter) {
    Row row;
    for (const std::string_view cell : split(line, {&delimiter, 1})) {
        row.cells.emplace_back(trim(cell));
    }
    return row;
}

/// A line whose quotes are speech, as in `"Stop" she said`. It stays unclosed if a separator falls inside a quotation.
Row rowWithSpeech(std::string_view line, char delimiter) {
    Row row = unquotedRow(line, delimiter);
    row.isUnclosed = std::ranges::any_of(row.cells, [](const std::string& cell) {
        const auto quotes = std::ranges::count(cell, '"');
        return quotes % 2 == 1 || (quotes == 2 && cell.starts_with('"') && cell.ends_with('"'));
    });
    return row;
}

/// A speech over several steps looks like one quoted cell, but has the tabs of their rows in it. A cell that really
/// holds tabs and line breaks differs in that its row is complete, while its lines are not each a row.
bool swallowsRows(const Row& row, std::string_view lines, std::size_t width) {
    const auto hasBoth = [](const std::string& cell) { return contains(cell, "\n") && contains(cell, "\t"); };
    if (std::ranges::none_of(row.cells, hasBoth)) {
        return false;
    }
    bool isEachLineARow = true;
    while (!lines.empty()) {
        const std::size_t cells = split(takeTextLine(lines), "\t").size();
        isEachLineARow = isEachLineARow && cells == width;
    }
    return isEachLineARow || row.cells.size() != width;
}

} // namespace

Quoting quotingOf(std::string_view text, char delimiter) {
    std::string_view rest = text;
    const std::string_view header = takeTextLine(rest);
    if (delimiter != '\t' || !contains(text, "\"") || header.starts_with('"')) {
        return Quoting::Checked;
    }
    const std::size_t width = split(header, "\t").size();
    RowParser strict(delimiter, true);
    for (std::size_t lines = 0; !text.empty();) {
        const std::string_view start = text;
        const Row row = strict.take(text, lines);
        if (row.isUnclosed || swallowsRows(row, start.substr(0, start.size() - text.size()), width)) {
            return Quoting::None;
        }
    }
    return Quoting::Checked;
}

void forEachRow(std::string_view text, char delimiter, const std::function<bool(Row&)>& visit, Quoting quoting) {
    RowParser lenient(delimiter, false);
    RowParser strict(delimiter, true);
    std::size_t lines = 1;
    const auto takeRow = [&] {
        if (quoting == Quoting::None) {
            return unquotedRow(takeTextLine(text), delimiter);
        }
        const std::string_view start = text;
        Row row = lenient.take(text, lines, quoting == Quoting::Checked ? 1 : SIZE_MAX);
        if (row.isUnclosed && quoting == Quoting::Checked) {
            row = strict.take(text = start, lines);
            if (row.isUnclosed) {
                lines = 1;
                row = rowWithSpeech(takeTextLine(text = start), delimiter);
            }
        }
        return row;
    };
    for (std::size_t line = 1; !text.empty(); line += lines) {
        Row row = takeRow();
        row.line = line;
        row.width = row.cells.size();
        while (!row.cells.empty() && row.cells.back().empty()) {
            row.cells.pop_back();
        }
        if (!row.cells.empty() && !visit(row)) {
            return;
        }
    }
}

} // namespace statelens
