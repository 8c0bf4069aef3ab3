#include "studies/study_request.h"

#include "studies/presets.h"
#include <algorithm>

namespace statelens {

namespace fs = std::filesystem;

bool StudyRequest::isFile() const {
    std::error_code ignored;
    return spec.is_null() && fs::is_regular_file(target, ignored);
}

std::pair<StudySpec, StudyData> resolveStudy(const StudyRequest& request, const Task& task) {
    const bool takesPreset = request.spec.is_null() && !request.isFile();
    if (takesPreset && !isPreset(request.target)) {
        std::vector<std::string> names;
        std::ranges::transform(presets(), std::back_inserter(names), &Preset::name);
        throw UsageError(concat('"', request.target,
                                "\" is not a spec file or a preset, and a study of this workspace is taken by its name "
                                "only without options that change it; the presets are ",
                                join(names, ", ")));
    }
    StudySpec spec = takesPreset        ? StudySpec()
                     : request.isFile() ? readStudySpec(request.target)
                                        : parseStudySpec(request.spec, ".");
    const bool keepsPaths = request.prefersOwnData && !spec.train.empty();
    for (const auto& [path, chosen] :
         {std::pair(&spec.train, request.data), {&spec.dev, request.dev}, {&spec.test, request.test}}) {
        *path = chosen.empty() || keepsPaths ? *path : fs::path(chosen);
    }
    ReadOptions reading = request.reading;
    reading.world = reading.world ? reading.world : spec.world;
    StudyData data = loadStudyData(spec, reading, task);
    addWarnings(data.warnings, keepsPaths ? Warnings() : request.warnings);
    if (!takesPreset && !request.scale.empty()) {
        addWarning(data.warnings, {"ignored_settings", 1, "A scale has no effect on a spec, only on a preset.",
                                   "Leave --scale out, and set the sizes in the spec."});
    }
    if (takesPreset) {
        const std::string scale = request.scale.empty() ? scaleNames().front() : request.scale;
        spec = parseStudySpec(presetSpec(request.target, scale, request.model, data.facts()), ".");
        spec.isPreset = true;
    } else if (!request.model.empty()) {
        spec.model = fs::is_directory(request.model) ? fs::canonical(request.model).string() : request.model;
    }
    if (request.loraRank > 0) {
        spec.settings["lora-rank"] = request.loraRank;
    }
    // A preset's recipe is its paper's, whose rate is too low for an adapter.
    if (takesPreset && (request.loraRank > 0 || defaultSettings("text", spec.model).loraRank > 0)) {
        spec.recipe.clear();
    }
    spec.name = request.name.empty() ? spec.name : request.name;
    spec.replicates = request.replicates > 0 ? request.replicates : spec.replicates;
    spec.keep = request.keep.empty() ? spec.keep : keepNamed(request.keep);
    return {std::move(spec), std::move(data)};
}

} // namespace statelens
