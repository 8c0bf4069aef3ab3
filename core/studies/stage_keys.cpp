#include "studies/stage_keys.h"

#include "support/hash.h"

namespace statelens {

Json relevantTo(const Method& method, Json chosen, bool isNewModel) {
    for (const SettingField& field : settingFields()) {
        if (!bearsOn(field.name, method, isNewModel)) {
            chosen.erase(field.name);
        }
    }
    // Probes and their upper bound learn from all annotations, whatever the size of the probed run's data.
    if (method.stateTerm() != nullptr && !method.teachesText()) {
        chosen.erase("train-examples");
        chosen.erase("annotations");
        chosen.erase("spread-annotations");
    }
    return chosen;
}

std::string keyOf(const StagePlan& stage, const std::string& start, const StudyFiles& data) {
    constexpr std::size_t keyLength = 16;
    const TrainingSettings& settings = stage.settings;
    const Method& method = methodNamed(settings.method);
    Json content = toJson(settings);
    for (const SettingField& field : settingFields()) {
        const bool leavesWeightsAlone = field.mayChangeOnResume && field.name != "precision";
        if (leavesWeightsAlone || !belongsTo(field.name, method)) {
            content.erase(field.name);
        }
    }
    content.erase("model");
    content.erase("key-variable");
    // Answers are matched with the test data when they are imported.
    if (method.kind == MethodKind::Imported) {
        content["test"] = data.test;
    }
    // A setting that is newer than stored stages is left out while it has its default, so that they keep their keys.
    if (settings.matching == automatic) {
        content.erase("matching");
    }
    if (settings.recombine == 0) {
        content.erase("recombine");
    }
    if (settings.judgedSamples == 0) {
        content.erase("judged-samples");
        content.erase("judged-weight");
    }
    if (settings.loraRank == 0) {
        content.erase("lora-rank");
        content.erase("lora-alpha");
    }
    if (!settings.spreadAnnotations || settings.annotations == 0) {
        content.erase("spread-annotations");
    }
    return sha256(Json::array({content, start, stage.stepsOf, data.train, data.dev}).dump()).substr(0, keyLength);
}

} // namespace statelens
