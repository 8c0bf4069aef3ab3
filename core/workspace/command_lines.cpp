#include "workspace/command_lines.h"

#include "support/process.h"

#include <algorithm>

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
        const auto differs = [&](const TrainingSettings& run) {
            return std::visit([&](auto member) { return run.*member != runs.front().*member; }, field.member);
        };
        if (std::ranges::any_of(runs, differs)) {
            names.push_back(field.name);
        }
    }
    return names;
}

} // namespace statelens
