#include "formats/native_reader.h"

#include "formats/readers.h"
#include "worlds/world.h"

#include <algorithm>
#include <unordered_map>

namespace statelens {
namespace {

constexpr Doubt unknownKey{"unread_keys", "keys are kept when converting, but not read",
                           "Give one a role with --columns, if it has one, as in states=KEY."};

/// A transcript's JSON with each state replaced by a list of one number, which indexes the distinct states. Most
/// steps of a game repeat a long state, and this way it is parsed and kept once.
struct LiftedStates {
    std::string rest;
    std::vector<std::string_view> states;
};

LiftedStates liftStates(std::string_view text) {
    // The depths of what opens with a bracket: transcript, steps, step, states, and a layer's facts.
    constexpr int transcriptDepth = 1;
    constexpr int stepDepth = 3;
    constexpr int factsDepth = 5;
    LiftedStates lifted;
    std::unordered_map<std::string_view, std::size_t> numbers;
    std::array<std::string_view, stepDepth + 1> lastStrings;
    std::size_t copied = 0;
    std::size_t opening = 0;
    int depth = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        if (letter == '"') {
            const std::size_t start = std::exchange(index, closingQuote(text, index)) + 1;
            if (depth >= 0 && depth <= stepDepth) {
                lastStrings.at(depth) = text.substr(start, index - start);
            }
        } else if (letter == '[' || letter == '{') {
            opening = ++depth == factsDepth ? index : opening;
        } else if ((letter == ']' || letter == '}') && depth-- == factsDepth && text[opening] == '[' &&
                   lastStrings[transcriptDepth] == "steps" && lastStrings[stepDepth] == "states") {
            const auto [entry, isNew] = numbers.emplace(text.substr(opening, index + 1 - opening), numbers.size());
            if (isNew) {
                lifted.states.push_back(entry->first);
            }
            lifted.rest.append(text.substr(copied, opening - copied)).append("[" + std::to_string(entry->second) + "]");
            copied = index + 1;
        }
    }
    lifted.rest.append(text.substr(copied));
    return lifted;
}

void requireType(bool holds, const Document& value, std::string_view what, std::string_view expected) {
    if (!holds) {
        throw Error(concat(what, " must be ", expected, ", but is a JSON ", value.type_name()));
    }
}

Document takeRequired(Document& object, const std::string& name) {
    Document value = takeField(object, name);
    if (value.is_null()) {
        throw Error("\"" + name + "\" is missing");
    }
    return value;
}

std::string stringOf(Document& value, std::string_view what) {
    requireType(value.is_string(), value, what, "a string");
    return std::move(value.get_ref<std::string&>());
}

/// People write ids and values as numbers too.
std::string nameOf(Document& value, std::string_view what) {
    return value.is_number() || value.is_boolean() ? value.dump() : stringOf(value, what);
}

std::string takeName(Document& object, const std::string& name) {
    Document value = takeField(object, name);
    return value.is_null() ? "" : nameOf(value, '"' + name + '"');
}

std::vector<std::string> takeSentences(Document& object, const std::string& name) {
    Document list = takeField(object, name);
    requireType(list.is_null() || list.is_array(), list, '"' + name + '"', "a list of sentences");
    std::vector<std::string> sentences;
    sentences.reserve(list.size());
    for (Document& sentence : list) {
        sentences.push_back(stringOf(sentence, "a valid or invalid sentence"));
    }
    return sentences;
}

State readState(Document facts) {
    requireType(facts.is_array() || facts.is_null(), facts, "the state", "a list of facts");
    State state;
    state.reserve(facts.size());
    for (Document& fact : facts) {
        if (!fact.is_array() || fact.size() != 3) {
            throw Error("a fact must be [entity, attribute, value], but one is " +
                        fact.dump(-1, ' ', true).substr(0, 80));
        }
        state.push_back({nameOf(fact[0], "a fact's entity"), stringOf(fact[1], "a fact's attribute"),
                         nameOf(fact[2], "a fact's value")});
        if (trim(state.back().entity).empty() || trim(state.back().attribute).empty()) {
            throw Error("a fact has a blank entity or attribute");
        }
    }
    return state;
}

class TranscriptParser {
public:
    TranscriptParser(std::string_view text, const std::filesystem::path& file, std::size_t line, bool takesBareTexts)
        : lifted_(liftStates(text)), states_(lifted_.states.size()), file_(file), line_(line),
          takesBareTexts_(takesBareTexts) {}

    /// Once for each place where it stands.
    const std::vector<std::string>& unknownKeys() const { return unknownKeys_; }

    Transcript parse(bool hasChosenWorld) {
        Document object = parseDocument(lifted_.rest, file_, line_);
        requireType(object.is_object(), object, "a transcript", "an object with \"steps\"");
        Transcript transcript{.id = takeName(object, "id"),
                              .domain = asciiLower(trim(takeName(object, "domain"))),
                              .split = takeName(object, "split"),
                              .group = takeName(object, "group"),
                              .background = asSortedSet(readState(takeField(object, "background"))),
                              .isRepeat = takeField(object, "repeat") == true};
        transcript.domain = transcript.domain.empty() ? Transcript().domain : transcript.domain;
        if (const Document step = takeField(object, "breakpoint"); step.is_number() && step >= 0) {
            transcript.breakpoint = step.get<std::size_t>();
        }
        transcript.own.fingerprint = takeName(object, "world_hash");
        if (const Document files = takeField(object, "world_files"); !files.is_null() && !hasChosenWorld) {
            transcript.own.world = worldFromJson(files);
        }
        // The states of a world from files are checked once all lines are read, since any line may hold its files.
        const bool isBuiltIn = !hasChosenWorld && transcript.own.fingerprint.empty();
        const World& world = worldNamed(isBuiltIn ? transcript.domain : Transcript().domain);
        Document steps = takeRequired(object, "steps");
        requireType(steps.is_array(), steps, "\"steps\"", "a list");
        transcript.otherFields = otherFieldsOf(object);
        transcript.steps.reserve(steps.size());
        for (Document& step : steps) {
            try {
                transcript.steps.push_back(readStep(step, world));
            } catch (const FileError&) {
                throw;
            } catch (const Error& failure) {
                throw Error(concat("step ", transcript.steps.size(), ": ", failure.what()));
            }
        }
        return transcript;
    }

private:
    std::string otherFieldsOf(const Document& rest) {
        requireWithinLimit(rest.size(), maxFieldsPerObject, "fields");
        for (const auto& field : rest.items()) {
            // StateLens itself keeps a game's goal and a message's role there.
            if (field.key() != "goal" && field.key() != "role" && !field.value().is_null()) {
                unknownKeys_.push_back(field.key());
            }
        }
        return rest.empty() ? "" : rest.dump();
    }

    Step readStep(Document& object, const World& world) {
        if (object.is_string() && takesBareTexts_) {
            return {stringOf(object, "a step")};
        }
        requireType(object.is_object(), object, "a step", "an object with \"text\"");
        Document text = takeRequired(object, "text");
        Step step{.text = stringOf(text, "\"text\""),
                  .valid = takeSentences(object, "valid"),
                  .invalid = takeSentences(object, "invalid")};
        const Document layers = takeField(object, "states");
        requireType(layers.is_object() || layers.is_null(), layers, "\"states\"",
                    R"(an object such as {"gold": [facts]})");
        requireWithinLimit(layers.size(), maxFieldsPerObject, "layers");
        for (const auto& layer : layers.items()) {
            try {
                if (!layer.value().is_null()) {
                    step.states.emplace(layer.key(), stateOf(layer.value(), world));
                }
            } catch (const FileError&) {
                throw;
            } catch (const Error& failure) {
                throw Error(concat("layer \"", layer.key(), "\": ", failure.what()));
            }
        }
        step.otherFields = otherFieldsOf(object);
        return step;
    }

    SharedState stateOf(const Document& value, const World& world) {
        const bool isLifted =
            value.is_array() && value.size() == 1 && value[0].is_number_unsigned() && value[0] < states_.size();
        const auto checked = [&](State state) {
            world.checkState(state);
            return state;
        };
        if (!isLifted) {
            return checked(readState(value));
        }
        auto& state = states_[value[0].get<std::size_t>()];
        if (!state) {
            state = checked(readState(parseDocument(lifted_.states[value[0].get<std::size_t>()], file_, line_)));
        }
        return *state;
    }

    LiftedStates lifted_;
    std::vector<std::optional<SharedState>> states_;
    const std::filesystem::path& file_;
    std::size_t line_;
    bool takesBareTexts_;
    std::vector<std::string> unknownKeys_;
};

bool recognisesNative(const SourceFile& file, const ReadOptions& /*options*/) {
    // Looking at the text finds the format even if the first record lacks its steps.
    return file.isJson() && contains(std::string_view(file.text).substr(0, 1'000'000), "\"steps\"") &&
           (file.isJsonLines || (file.sample().contains("steps") && file.sample()["steps"].is_array()));
}

std::string readNative(const SourceFile& file, Reading& reading) {
    NativeRecords records(file, reading);
    if (file.isJsonLines) {
        reading.forEachLine(file, [&](const Line& line) { records.add(line.text, line.number); });
    } else {
        reading.forEachNumberedRecord(
            file, [&](const Document& record, std::size_t number) { records.add(record.dump(), number); });
    }
    return "native";
}

} // namespace

Document takeField(Document& object, const std::string& name) {
    const auto found = object.find(name);
    Document value;
    if (found != object.end()) {
        value = std::move(*found);
        object.erase(found);
    }
    return value;
}

void NativeRecords::add(std::string_view text, std::size_t number) {
    ++count_;
    TranscriptParser parser(text, file_.path, number, !keepsEarlierRules(reading_.options()));
    Transcript transcript = parser.parse(reading_.options().world != nullptr);
    if (transcript.id.empty()) {
        transcript.id = concat(file_.name.stem().string(), "-", count_);
    }
    reading_.add(std::move(transcript));
    for (const std::string& key : parser.unknownKeys()) {
        reading_.note(unknownKey, file_, number, key);
    }
}

Reader nativeReader() {
    return {.name = "native", .recognises = recognisesNative, .read = readNative, .readsJson = true};
}

} // namespace statelens
