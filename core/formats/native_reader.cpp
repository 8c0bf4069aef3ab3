#include "formats/native_reader.h"

#include "support/json.h"
#include "worlds/world.h"

#include <algorithm>

namespace statelens {
namespace {

void requireType(bool holds, const Json& value, std::string_view what, std::string_view expected) {
    if (!holds) {
        throw Error(concat(what, " must be ", expected, ", but is a JSON ", value.type_name()));
    }
}

/// Null where the field is missing or null, which is how data frames write a missing value.
const Json* field(const Json& object, const std::string& name) {
    const auto found = object.find(name);
    return found == object.end() || found->is_null() ? nullptr : &*found;
}

const Json& requiredField(const Json& object, const std::string& name) {
    if (const Json* value = field(object, name)) {
        return *value;
    }
    throw Error("\"" + name + "\" is missing");
}

std::string stringOf(const Json& value, std::string_view what) {
    requireType(value.is_string(), value, what, "a string");
    return value.get<std::string>();
}

std::string otherFieldsOf(const Json& object, std::initializer_list<std::string_view> known) {
    requireWithinLimit(object.size(), maxFieldsPerObject, "fields");
    Json others = Json::object();
    for (const auto& item : object.items()) {
        if (std::ranges::find(known, item.key()) == known.end()) {
            others[item.key()] = item.value();
        }
    }
    return others.empty() ? "" : others.dump();
}

State readState(const Json& facts, const World& world) {
    requireType(facts.is_array(), facts, "the state", "a list of facts");
    requireWithinLimit(facts.size(), maxFactsPerState, "facts");
    State state;
    state.reserve(facts.size());
    for (const Json& fact : facts) {
        if (!fact.is_array() || fact.size() != 3) {
            throw Error("a fact must be [entity, attribute, value], but one is " +
                        fact.dump(-1, ' ', true).substr(0, 80));
        }
        state.push_back({stringOf(fact[0], "a fact's entity"), stringOf(fact[1], "a fact's attribute"),
                         stringOf(fact[2], "a fact's value")});
        if (trim(state.back().entity).empty() || trim(state.back().attribute).empty()) {
            throw Error("a fact has a blank entity or attribute");
        }
    }
    world.checkState(state);
    return state;
}

Step readStep(const Json& object, const World& world) {
    requireType(object.is_object(), object, "a step", "an object with \"text\"");
    Step step{.text = stringOf(requiredField(object, "text"), "\"text\""),
              .otherFields = otherFieldsOf(object, {"text", "states"})};
    requireWithinLimit(step.text.size(), maxStepBytes, "bytes of text");
    if (const Json* layers = field(object, "states")) {
        requireType(layers->is_object(), *layers, "\"states\"", "an object such as {\"gold\": [facts]}");
        requireWithinLimit(layers->size(), maxFieldsPerObject, "layers");
        for (const auto& layer : layers->items()) {
            try {
                if (!layer.value().is_null()) {
                    step.states[layer.key()] = readState(layer.value(), world);
                }
            } catch (const Error& failure) {
                throw Error(concat("layer \"", layer.key(), "\": ", failure.what()));
            }
        }
    }
    return step;
}

Transcript readTranscript(const Json& object) {
    requireType(object.is_object(), object, "a transcript", "an object with \"steps\"");
    Transcript transcript{.otherFields = otherFieldsOf(object, {"id", "domain", "split", "steps"})};
    if (const Json* id = field(object, "id")) {
        transcript.id = id->is_number_integer() ? id->dump() : stringOf(*id, "\"id\"");
    }
    if (const Json* domain = field(object, "domain")) {
        transcript.domain = asciiLower(trim(stringOf(*domain, "\"domain\"")));
    }
    if (const Json* split = field(object, "split")) {
        transcript.split = stringOf(*split, "\"split\"");
    }
    const World& world = worldNamed(transcript.domain);
    const Json& steps = requiredField(object, "steps");
    requireType(steps.is_array(), steps, "\"steps\"", "a list");
    requireWithinLimit(steps.size(), maxStepsPerTranscript, "steps");
    if (steps.empty()) {
        throw Error("\"steps\" is empty; a transcript needs at least its opening");
    }
    for (const Json& step : steps) {
        try {
            transcript.steps.push_back(readStep(step, world));
        } catch (const Error& failure) {
            throw Error(concat("step ", transcript.steps.size(), ": ", failure.what()));
        }
    }
    return transcript;
}

} // namespace

bool NativeReader::recognises(const SourceFile& file) const {
    const std::string_view first = trim(file.lines.front().text);
    return first.starts_with('{') || first.starts_with("[{") || first == "[";
}

std::vector<Transcript> NativeReader::read(const SourceFile& file, const Task& task) const {
    if (const Line& first = file.lines.front(); trim(first.text).starts_with('[') || trim(first.text) == "{") {
        throw ForeignFile(file.path, first.number,
                          "this is a JSON list or indented JSON; write JSON Lines, with one whole transcript a line");
    }
    return readTranscriptLines(file, task, [&](const Line& line) {
        Transcript transcript = readTranscript(parseJson(line.text, file.path, line.number));
        if (transcript.id.empty()) {
            transcript.id = concat(file.path.stem().string(), "-", line.number);
        }
        return transcript;
    });
}

} // namespace statelens
