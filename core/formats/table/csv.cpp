#include "formats/table/csv.h"

#include "support/strings.h"

#include <algorithm>
#include <csv.h>
#include <memory>
#include <new>

namespace statelens {
namespace {

struct Collector {
    Row row;
    bool isComplete = false;
};

// These are called from C, so they hand their results back instead of running code that can throw through it.
void onCell(void* bytes, std::size_t size, void* collector) {
    static_cast<Collector*>(collector)->row.cells.emplace_back(trim({static_cast<const char*>(bytes), size}));
}

void onRowEnd(int /*terminator*/, void* collector) {
    static_cast<Collector*>(collector)->isComplete = true;
}

} // namespace

void forEachRow(std::string_view text, char delimiter, const std::function<bool(Row&)>& visit) {
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> release(&parser, csv_free);
    csv_set_delim(&parser, delimiter);
    csv_set_blk_size(&parser, 1 << 20);
    // By default it drops tabs around a cell, and with them a tab-separated row's empty cells.
    csv_set_space_func(&parser, [](unsigned char letter) -> int { return letter == ' '; });

    Collector collector{{1}};
    const auto deliver = [&] {
        Row& row = collector.row;
        row.width = row.cells.size();
        while (!row.cells.empty() && row.cells.back().empty()) {
            row.cells.pop_back();
        }
        return row.cells.empty() || visit(row);
    };
    // It is fed a line at a time, since it does not count lines.
    for (std::size_t line = 1; !text.empty(); ++line) {
        const auto* const end =
            std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
        const std::string_view piece(text.begin(), end);
        csv_parse(&parser, piece.data(), piece.size(), onCell, onRowEnd, &collector);
        csv_parse(&parser, "\n", 1, onCell, onRowEnd, &collector);
        text.remove_prefix(piece.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
        if (collector.isComplete) {
            if (!deliver()) {
                return;
            }
            collector = {{line + 1}};
        }
    }
    csv_fini(&parser, onCell, onRowEnd, &collector);
    collector.row.isUnclosed = true;
    deliver();
}

} // namespace statelens
