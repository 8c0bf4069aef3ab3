#include "corpus/state_json.h"
#include "formats/formats.h"

namespace statelens {
namespace {

void addOtherFields(Json& object, const std::string& otherFields) {
    if (!otherFields.empty()) {
        object.update(Json::parse(otherFields));
    }
}

Json toJson(const Step& step) {
    Json object{{"text", step.text}};
    for (const auto& [layer, state] : step.states) {
        object["states"][layer] = factsToJson(state);
    }
    addOtherFields(object, step.otherFields);
    return object;
}

Json toJson(const Transcript& transcript) {
    Json object{{"id", transcript.id}, {"domain", transcript.domain}};
    if (!transcript.split.empty()) {
        object["split"] = transcript.split;
    }
    addOtherFields(object, transcript.otherFields);
    Json& steps = object["steps"] = Json::array();
    for (const Step& step : transcript.steps) {
        steps.push_back(toJson(step));
    }
    return object;
}

} // namespace

std::string toNativeText(const std::vector<Transcript>& transcripts) {
    std::string text;
    for (const Transcript& transcript : transcripts) {
        text += toJsonLine(toJson(transcript));
    }
    return text;
}

} // namespace statelens
