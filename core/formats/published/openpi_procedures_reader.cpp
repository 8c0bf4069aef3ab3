#include "formats/published/openpi.h"
#include "formats/readers.h"

namespace statelens {
namespace {

bool isProcedure(const Document& value) {
    return value.contains("goal") && value.contains("steps") && value["steps"].is_array() && !value["steps"].empty() &&
           value["steps"][0].is_string();
}

Transcript readProcedure(const Document& procedure) {
    Transcript transcript = openPiProcedure(simplified(procedure.at("goal").get<std::string>()));
    for (const std::string text : procedure.at("steps")) {
        const std::string key = concat("step", transcript.steps.size());
        Step& step = transcript.steps.emplace_back(Step{simplified(text)});
        if (!procedure.contains("states")) {
            continue;
        }
        State state;
        for (const Document& entity : procedure["states"]) {
            const Document answer = entity.at("answers").value(key, Document::array());
            for (const Document& change : answer.is_object() ? answer.at("attributes") : answer) {
                addOpenPiChange(state, entity.at("entity"), change.at("attribute"), change.at("after"));
            }
        }
        step.states[goldLayer] = std::move(state);
    }
    return transcript;
}

bool recognisesProcedures(const SourceFile& file, const ReadOptions& /*options*/) {
    return file.json.is_object() && std::ranges::any_of(file.json, isProcedure);
}

std::string readProcedures(const SourceFile& file, Reading& reading) {
    std::map<std::pair<std::size_t, std::string>, const Document*> inNumericalOrder;
    for (const auto& item : file.json.items()) {
        inNumericalOrder[{item.key().size(), item.key()}] = &item.value();
    }
    for (const auto& entry : inNumericalOrder) {
        reading.attempt(file.path, "procedure " + entry.first.second,
                        [&] { reading.add(readProcedure(*entry.second)); });
    }
    return "openpi-v2";
}

} // namespace

Reader openPiProceduresReader() {
    return {.name = "openpi-v2",
            .recognises = recognisesProcedures,
            .read = readProcedures,
            .isPublished = true,
            .readsJson = true};
}

} // namespace statelens
