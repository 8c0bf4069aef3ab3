#include "formats/records/record_keys.h"

#include <algorithm>

namespace statelens {
namespace {

std::vector<std::string> keyNamesOf(const Document& object) {
    std::vector<std::string> names;
    if (object.is_object()) {
        requireWithinLimit(object.size(), maxFieldsPerObject, "fields");
        for (const auto& item : object.items()) {
            names.push_back(item.key());
        }
    }
    return names;
}

/// The list whose objects have the text. Failing that it is "steps", or any list of objects, so that its keys are
/// offered.
std::string stepsKeyOf(const Document& record, const ColumnMapping& mapping) {
    const auto hasText = [&](const Document& object) {
        return rolesIn(keyNamesOf(object), mapping, {"text"}).contains("text");
    };
    std::string any;
    for (const std::string& key : keyNamesOf(record)) {
        const Document& step = firstStepOf(record, key);
        if (hasText(step) && (key == "steps" || !hasText(record))) {
            return key;
        }
        if (step.is_object() && (any.empty() || key == "steps")) {
            any = key;
        }
    }
    return hasText(record) ? "" : any;
}

} // namespace

const Document& firstStepOf(const Document& record, const std::string& key) {
    static const Document none;
    const bool hasSteps = record.contains(key) && record[key].is_array() && !record[key].empty();
    return hasSteps && record[key].front().is_object() ? record[key].front() : none;
}

std::string cellTextOf(const Document& value) {
    if (value.is_string()) {
        return std::string(trim(value.get_ref<const std::string&>()));
    }
    return value.is_null() ? "" : value.dump();
}

RecordKeys keysOf(const Document& record, const ColumnMapping& mapping) {
    RecordKeys keys{.steps = stepsKeyOf(record, mapping), .all = keyNamesOf(record)};
    std::erase(keys.all, keys.steps);
    for (const std::string& key : keyNamesOf(firstStepOf(record, keys.steps))) {
        if (!record.contains(key)) {
            keys.all.push_back(key);
        }
    }
    std::vector<std::string> roles = columnRoles();
    roles.push_back(statesRole);
    for (const auto& [role, index] : rolesIn(keys.all, mapping, roles)) {
        keys.byRole[role] = keys.all[index];
    }
    // The native file's own names hold too.
    for (const auto& [role, key] : {std::pair("transcript", "id"), std::pair("text", "steps")}) {
        if (!mapping.contains(role) && record.contains(key) && keys.steps != key) {
            keys.byRole.emplace(role, key);
        }
    }
    const auto has = [&](const char* key) { return std::ranges::count(keys.all, key) > 0; };
    if (!mapping.contains("text") && has("role") && has("content")) {
        keys.byRole.emplace("text", "content");
    }
    return keys;
}

} // namespace statelens
