#include "workspace/command_lines.h"

#include "support/process.h"

#include <algorithm>
#include <set>

namespace statelens {

std::string trainCommandLine(const TrainingRequest& request, const TrainingSettings& defaults,
                             const std::string& recipe) {
    const TrainingSettings& settings = request.settings;
    std::vector<std::string> words{"statelens-cli", "train",        "--method", settings.method,
                                   "--model",       settings.model, "--train",  request.train};
    if (request.dev != request.train) {
        words.insert(words.end(), {"--dev", request.dev});
    }
    words.insert(words.end(), {"--out", request.out});
    if (!recipe.empty()) {
        words.insert(words.end(), {"--recipe", recipe});
    }
    const Json values = toJson(settings);
    for (const std::string& name : differingSettings({settings, defaults})) {
        if (values[name].is_boolean()) {
            words.push_back((values[name] == true ? "--" : "--no-") + name);
        } else {
            words.insert(words.end(), {"--" + name, plainText(values[name])});
        }
    }
    return shellCommand(words);
}

std::vector<std::string> differingSettings(const std::vector<TrainingSettings>& runs) {
    std::vector<std::string> names;
    for (const SettingField& field : settingFields()) {
        // A run has no say in a setting that is for another kind of method.
        std::set<Json> values;
        for (const TrainingSettings& run : runs) {
            if (belongsTo(field.name, methodNamed(run.method))) {
                std::visit([&](auto member) { values.insert(Json(run.*member)); }, field.member);
            }
        }
        if (values.size() > 1) {
            names.push_back(field.name);
        }
    }
    return names;
}

} // namespace statelens
