#include "corpus/state_json.h"
#include "formats/formats.h"
#include "worlds/world_files.h"

#include <set>

namespace statelens {
namespace {

/// Writes a JSON object field by field, so that a large state is turned into text once for all steps that share it.
class ObjectWriter {
public:
    explicit ObjectWriter(std::string& text) : text_(text) {}

    std::string& key(const std::string& name) {
        return text_.append(std::exchange(isFirst_, false) ? "{" : ",").append(textOf(name)).append(":");
    }
    void add(const std::string& name, const Json& value, bool isWanted = true) {
        if (isWanted) {
            key(name).append(textOf(value));
        }
    }
    void addOtherFields(const std::string& fields) {
        if (!fields.empty()) {
            text_.append(",").append(fields, 1, fields.size() - 2);
        }
    }
    void close() { text_ += '}'; }

    static std::string textOf(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

private:
    std::string& text_;
    bool isFirst_ = true;
};

using WrittenStates = std::map<std::string, std::pair<const State*, std::string>>;

void writeStep(const Step& step, WrittenStates& latest, std::string& text) {
    ObjectWriter object(text);
    object.add("text", step.text);
    if (!step.states.empty()) {
        ObjectWriter layers(object.key("states"));
        for (const auto& [layer, state] : step.states) {
            auto& [written, facts] = latest[layer];
            if (std::exchange(written, state.get()) != state.get()) {
                facts = ObjectWriter::textOf(factsToJson(*state));
            }
            layers.key(layer).append(facts);
        }
        layers.close();
    }
    object.add("valid", step.valid, !step.valid.empty());
    object.add("invalid", step.invalid, !step.invalid.empty());
    object.addOtherFields(step.otherFields);
    object.close();
}

/// A world from files is written with the first of its transcripts, so that the file needs nothing beside it.
void writeTranscript(const Transcript& transcript, bool isFirstOfWorld, std::string& text) {
    ObjectWriter object(text);
    object.add("id", transcript.id);
    object.add("domain", transcript.domain);
    object.add("world_hash", transcript.own.fingerprint, transcript.own.world != nullptr);
    if (transcript.own.world && isFirstOfWorld) {
        object.add("world_files", toJson(transcript.own.world));
    }
    object.add("split", transcript.split, !transcript.split.empty());
    object.add("group", transcript.group, !transcript.group.empty());
    object.add("breakpoint", transcript.breakpoint.value_or(0), transcript.breakpoint.has_value());
    object.add("repeat", true, transcript.isRepeat);
    object.add("background", factsToJson(transcript.background), !transcript.background.empty());
    object.addOtherFields(transcript.otherFields);
    object.key("steps").append("[");
    WrittenStates latest;
    for (const Step& step : transcript.steps) {
        text.append(&step == transcript.steps.data() ? "" : ",");
        writeStep(step, latest, text);
    }
    text.append("]}\n");
}

} // namespace

std::string toNativeText(const std::vector<Transcript>& transcripts) {
    std::string text;
    std::set<std::string> worlds;
    for (const Transcript& transcript : transcripts) {
        writeTranscript(transcript, worlds.insert(transcript.own.fingerprint).second, text);
    }
    return text;
}

} // namespace statelens
