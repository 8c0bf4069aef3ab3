#include "formats/files/file_store.h"
#include "formats/records/record_keys.h"
#include "formats/table/state_columns.h"

namespace statelens {
namespace {

constexpr std::size_t previewedRows = 20;

/// A row for each record, with its first step's keys beside its own.
TablePreview previewOfRecords(const SourceFile& file, const ReadOptions& options) {
    const RecordKeys keys = keysOf(file.sample(), options.columns);
    TablePreview preview{.header = keys.all, .columns = keys.byRole};
    const auto addRow = [&](const Document& record) {
        const Document& step = firstStepOf(record, keys.steps);
        std::vector<std::string>& row = preview.rows.emplace_back();
        for (const std::string& key : preview.header) {
            const Document& holder = record.contains(key) ? record : step;
            row.push_back(holder.contains(key) ? cellTextOf(holder[key]) : "");
        }
    };
    if (file.isJsonLines) {
        for (const Line& line : file.firstLines(previewedRows)) {
            try {
                addRow(parseDocument(line.text, file.path));
            } catch (const FileError&) {
                continue;
            }
        }
    } else if (file.json.is_array()) {
        std::for_each_n(file.json.begin(), std::min(file.json.size(), previewedRows), addRow);
    } else {
        addRow(file.json);
    }
    return preview;
}

std::optional<TablePreview> previewOfFile(const SourceFile& file, const ReadOptions& options) {
    if (file.isJson()) {
        return file.sample().is_object() ? std::optional(previewOfRecords(file, options)) : std::nullopt;
    }
    const auto layout = findTableLayout(file, options);
    if (!layout) {
        return std::nullopt;
    }
    TablePreview preview{layout->header.cells};
    const RowSource rows = rowsBelowHeader(file, *layout);
    rows([&](Row& row) {
        preview.rows.push_back(std::move(row.cells));
        return preview.rows.size() < previewedRows;
    });
    for (const auto& [role, column] : layout->columns) {
        preview.columns[role] = preview.header[column];
    }
    std::vector<std::string> names;
    for (const StateColumn& state : findStateColumns(*layout, options.columns, rows)) {
        names.push_back(preview.header[state.column]);
    }
    if (!names.empty()) {
        preview.columns[statesRole] = join(names, "+");
    }
    return preview;
}

} // namespace

std::optional<TablePreview> previewTable(const std::filesystem::path& path, const ReadOptions& options) {
    constexpr std::size_t filesToTry = 20;
    const Task task;
    std::vector<std::filesystem::path> names;
    std::optional<FileStore> store;
    try {
        names = store.emplace(options, task).contentsOf(path).names;
    } catch (const Error&) {
        return std::nullopt;
    }
    names.resize(std::min(names.size(), filesToTry));
    for (const std::filesystem::path& name : names) {
        try {
            if (auto preview = previewOfFile(store->open(name), options)) {
                return preview;
            }
        } catch (const Error&) {
            continue;
        }
    }
    return std::nullopt;
}

} // namespace statelens
