#include "formats/native_reader.h"
#include "formats/readers.h"
#include "formats/records/record_keys.h"
#include "formats/table/table_reader.h"

#include <algorithm>
#include <unordered_set>

namespace statelens {
namespace {

constexpr Doubt singleStepRecord{"single_steps", "records make transcripts of one step",
                                 "If each is a step, name the key of their transcript with --columns transcript=KEY."};

struct NumberedRecord {
    Document record;
    std::size_t number;
};

/// Facts are a list of triples, or an object such as {"lamp": "hall"} or {"lamp": {"location": "hall"}}. An object of
/// lists has layers already.
Document layersIn(Document state) {
    const auto isLayer = [](const Document& value) { return value.is_array() || value.is_null(); };
    if (state.is_null() || (state.is_object() && std::ranges::all_of(state, isLayer))) {
        return state;
    }
    if (!state.is_object()) {
        return {{goldLayer, std::move(state)}};
    }
    Document facts = Document::array();
    for (const auto& entity : state.items()) {
        const Document values = entity.value().is_object() ? entity.value() : Document{{"state", entity.value()}};
        for (const auto& attribute : values.items()) {
            const Document& given = attribute.value();
            for (const Document& value : given.is_array() || given.is_null() ? given : Document::array({given})) {
                facts.push_back(Document::array({entity.key(), attribute.key(), value}));
            }
        }
    }
    return {{goldLayer, std::move(facts)}};
}

/// Removes the value of the key that plays the role. Null if there is none.
Document takeRole(Document& object, const RecordKeys& keys, const std::string& role) {
    const auto key = keys.byRole.find(role);
    return key == keys.byRole.end() || !object.is_object() ? Document() : takeField(object, key->second);
}

/// A text has a step in each line.
Document stepsIn(Document text) {
    if (!text.is_string()) {
        return text;
    }
    Document steps = Document::array();
    for (const Line& line : nonBlankLines(text.get_ref<const std::string&>())) {
        steps.push_back(trim(line.text));
    }
    return steps;
}

/// Gives a record that is a whole transcript the native file's keys. The others stay, to be counted as unread.
Document asNativeRecord(Document record, const RecordKeys& keys) {
    if (!record.is_object()) {
        return {{"steps", std::move(record)}};
    }
    Document steps = keys.steps.empty() ? stepsIn(takeRole(record, keys, "text")) : takeField(record, keys.steps);
    if (!steps.is_array()) {
        throw Error(concat('"', keys.steps.empty() ? keys.byRole.at("text") : keys.steps,
                           "\" must be a list of steps, or a text with a step in each line"));
    }
    Document states = takeRole(record, keys, statesRole);
    if (!states.is_null() && (!states.is_array() || states.size() != steps.size())) {
        throw Error(concat('"', keys.byRole.at(statesRole), "\" must be a list with a state for each of the ",
                           steps.size(), " steps; if it is something else, add --columns states="));
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        Document& step = steps[index];
        if (!step.is_object()) {
            step = {{"text", std::move(step)}};
        } else if (Document text = takeRole(step, keys, "text"); !text.is_null()) {
            step["text"] = std::move(text);
        }
        Document state = states.is_null() ? takeRole(step, keys, statesRole) : std::move(states[index]);
        if (!state.is_null()) {
            step["states"] = layersIn(std::move(state));
        }
    }
    Document native{{"steps", std::move(steps)}};
    for (const auto& [role, key] : {std::pair("transcript", "id"), {"split", "split"}, {"group", "group"}}) {
        if (Document value = takeRole(record, keys, role); !value.is_null()) {
            native[key] = std::move(value);
        }
    }
    record.update(native);
    return record;
}

/// Whether a record is a step or a fact, as a table's row is, and not a transcript.
bool areRows(const std::vector<NumberedRecord>& records, const RecordKeys& keys, const ColumnMapping& mapping) {
    const auto has = [&](const char* role) { return keys.byRole.contains(role); };
    if (!keys.steps.empty() || !has("text") || records.front().record[keys.byRole.at("text")].is_structured()) {
        return false;
    }
    if (has("step") || has("entity")) {
        return true;
    }
    if (!has("transcript")) {
        // The user has said that all records make one transcript, which texts of several lines cannot mean.
        return mapping.contains("transcript") &&
               !contains(cellTextOf(records.front().record[keys.byRole.at("text")]), "\n");
    }
    std::unordered_set<std::string> ids;
    const std::string& key = keys.byRole.at("transcript");
    return std::ranges::any_of(records, [&](const NumberedRecord& one) {
        return one.record.contains(key) && !ids.insert(cellTextOf(one.record[key])).second;
    });
}

void readAsRows(const SourceFile& file, const std::vector<NumberedRecord>& records, const RecordKeys& keys,
                Reading& reading) {
    // A record can leave out the keys for which it has no value.
    TableLayout layout{.header = {records.front().number}};
    std::set<std::string> seen;
    for (const NumberedRecord& one : records) {
        if (!one.record.is_object()) {
            reading.attempt(file, one.number, [] { throw Error("a row must be an object, but is a list"); });
            continue;
        }
        for (const auto& item : one.record.items()) {
            if (seen.insert(item.key()).second) {
                layout.header.cells.push_back(item.key());
                requireWithinLimit(seen.size(), maxFieldsPerObject, "keys");
            }
        }
    }
    ColumnMapping mapping = reading.options().columns;
    if (keys.byRole.contains("transcript")) {
        mapping["transcript"] = keys.byRole.at("transcript");
    }
    layout.columns = rolesIn(layout.header.cells, mapping, columnRoles());
    const RowSource rows = [&](const RowVisitor& visit) {
        for (const NumberedRecord& one : records) {
            Row row{one.number};
            for (const std::string& key : layout.header.cells) {
                row.cells.push_back(one.record.contains(key) ? cellTextOf(one.record[key]) : "");
            }
            if (one.record.is_object() && !visit(row)) {
                return;
            }
        }
    };
    readRows(file, layout, mapping, rows, reading);
}

RecordKeys keysOfFile(const SourceFile& file, const std::vector<NumberedRecord>& records,
                      const ColumnMapping& mapping) {
    RecordKeys keys = keysOf(records.front().record, mapping);
    if (const auto states = mapping.find(statesRole); states != mapping.end() && !states->second.empty()) {
        // The first step need not be annotated.
        if (contains(file.text, '"' + states->second + '"')) {
            keys.byRole.emplace(*states);
        }
    }
    return keys;
}

void requireKeys(const SourceFile& file, std::size_t number, const RecordKeys& keys, const ColumnMapping& mapping) {
    for (const auto& [role, name] : mapping) {
        if (!name.empty() && !keys.byRole.contains(role)) {
            throw unmappedColumn(file, number, name, keys.all);
        }
    }
    if (!keys.byRole.contains("text")) {
        throw unmappedColumn(file, number, "text", keys.all);
    }
}

std::string readRecords(const SourceFile& file, Reading& reading) {
    std::vector<NumberedRecord> records;
    reading.forEachNumberedRecord(file, [&](const Document& record, std::size_t number) {
        if (!record.is_structured()) {
            throw Error(concat("a record must be an object or a list of steps, but is a JSON ", record.type_name()));
        }
        records.push_back({record, number});
    });
    if (records.empty()) {
        return "records";
    }
    const ColumnMapping& mapping = reading.options().columns;
    const RecordKeys keys = keysOfFile(file, records, mapping);
    if (areRows(records, keys, mapping)) {
        readAsRows(file, records, keys, reading);
        return "records";
    }
    if (std::ranges::any_of(records, [](const NumberedRecord& one) { return one.record.is_object(); })) {
        requireKeys(file, records.front().number, keys, mapping);
    }
    NativeRecords native(file, reading);
    const std::size_t first = reading.transcripts().size();
    for (NumberedRecord& one : records) {
        reading.attempt(file, one.number,
                        [&] { native.add(asNativeRecord(std::move(one.record), keys).dump(), one.number); });
    }
    const auto read = std::span(reading.transcripts()).subspan(first);
    if (std::ranges::all_of(read, [](const Transcript& transcript) { return transcript.steps.size() == 1; })) {
        for (const Transcript& transcript : read) {
            reading.note(singleStepRecord, file, records.front().number, transcript.steps.front().text);
        }
    }
    return "records";
}

/// One mapping serves all files of a command, so a native file is read by it only where it fits.
bool isRemapped(const SourceFile& file, const ColumnMapping& mapping) {
    const RecordKeys keys = keysOf(file.sample(), mapping);
    const auto fits = [&](const auto& entry) {
        return entry.second.empty() || keys.byRole.contains(entry.first) ||
               (entry.first == statesRole && contains(file.text, '"' + entry.second + '"'));
    };
    const auto renames = [](const auto& entry) {
        return !entry.second.empty() && entry.second != "id" &&
               (entry.second != entry.first || entry.first == statesRole);
    };
    return std::ranges::all_of(mapping, fits) && std::ranges::any_of(mapping, renames);
}

bool recognisesRecords(const SourceFile& file, const ReadOptions& options) {
    const Document& sample = file.sample();
    if (!sample.is_object()) {
        const bool isListOfTexts = sample.is_array() && !sample.empty() && sample.front().is_string();
        return isListOfTexts || (file.isJsonLines && sample.is_string());
    }
    if (sample.empty() || sample.size() > maxFieldsPerObject) {
        return false;
    }
    if (!nativeReader().recognises(file, options)) {
        return true;
    }
    // Steps whose text has another key are asked about once, and not listed as bad records one by one.
    const Document& step = firstStepOf(sample, "steps");
    const bool lacksText = step.is_object() && !contains(file.text, "\"text\"");
    const bool hasStatesApart = !step.is_object() && sample.contains(statesRole);
    return lacksText || hasStatesApart || (!options.columns.empty() && isRemapped(file, options.columns));
}

} // namespace

Reader recordsReader() {
    return {.name = "records",
            .recognises = recognisesRecords,
            .read = readRecords,
            .readsJson = true,
            .since = Edition::Third};
}

} // namespace statelens
