#include "formats/files/file_store.h"
#include "formats/records/record_keys.h"
#include "formats/table/state_columns.h"
#include <set>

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

void guessColumns(TablePreview& preview) {
    static const std::map<std::string, std::vector<std::string>> usualNames{
        {"transcript",
         {"storyid", "story", "dialogueid", "dialogid", "conversationid", "episodeid", "episode", "gameid", "game",
          "docid", "documentid", "document", "passageid", "paragraphid"}},
        {"step", {"stepid", "sentenceid", "sentid", "sentenceindex", "sentencenumber", "turnid", "turn", "timestep"}},
        {"text", {"sentence", "sentences", "utterance", "utterances", "message", "instruction", "content"}},
        {"entity", {"object", "participant", "subject", "item"}},
        {"attribute", {"property", "relation", "predicate", "slot"}},
        {"value", {"state", "label", "val"}},
        {"split", {"partition", "set"}}};
    std::set<std::string> taken;
    for (const auto& [role, name] : preview.columns) {
        if (role != statesRole) {
            taken.insert(name);
        }
    }
    for (const auto& [role, names] : usualNames) {
        for (const std::string& usual : names) {
            const auto found = std::ranges::find(preview.header, usual, foldedName);
            if (found != preview.header.end() && !preview.columns.contains(role) && !taken.contains(*found)) {
                preview.guesses.emplace(role, *found);
            }
        }
    }
    // One part of a fact is of no use without the other two.
    const std::array<std::string, 3> parts{"entity", "attribute", "value"};
    const auto isKnown = [&](const std::string& role) {
        return preview.columns.contains(role) || preview.guesses.contains(role);
    };
    if (!std::ranges::all_of(parts, isKnown)) {
        for (const std::string& role : parts) {
            preview.guesses.erase(role);
        }
    }
    // Columns without a role were taken for a wide table's states, which the guessed ones are not.
    if (!preview.guesses.empty() && preview.columns.contains(statesRole)) {
        std::vector<std::string> states;
        for (const std::string_view name : split(preview.columns[statesRole], "+")) {
            if (std::ranges::none_of(preview.guesses, [&](const auto& guess) { return guess.second == name; })) {
                states.emplace_back(name);
            }
        }
        preview.columns[statesRole] = join(states, "+");
    }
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
                guessColumns(*preview);
                return preview;
            }
        } catch (const Error&) {
            continue;
        }
    }
    return std::nullopt;
}

} // namespace statelens
