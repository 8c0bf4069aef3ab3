#include "studies/study_request.h"

#include "studies/presets.h"

namespace statelens {

namespace fs = std::filesystem;

bool StudyRequest::isFile() const {
    std::error_code ignored;
    return spec.is_null() && fs::is_regular_file(target, ignored);
}

std::pair<StudySpec, StudyData> resolveStudy(const StudyRequest& request, const Task& task) {
    const bool takesPreset = request.spec.is_null() && !request.isFile();
    if (takesPreset && !isPreset(request.target)) {
        throw UsageError(concat('"', request.target,
                                "\" is not a spec file, a preset or a study of this workspace; see study --help"));
    }
    StudySpec spec = takesPreset        ? StudySpec()
                     : request.isFile() ? readStudySpec(request.target)
                                        : parseStudySpec(request.spec, ".");
    const bool keepsPaths = request.prefersOwnData && !spec.train.empty();
    for (const auto& [path, chosen] :
         {std::pair(&spec.train, request.data), {&spec.dev, request.dev}, {&spec.test, request.test}}) {
        *path = chosen.empty() || keepsPaths ? *path : fs::path(chosen);
    }
    StudyData data = loadStudyData(spec, request.reading, task);
    if (takesPreset) {
        spec = parseStudySpec(presetSpec(request.target, request.scale, request.model, data.facts()), ".");
    } else if (!request.model.empty()) {
        spec.model = fs::is_directory(request.model) ? fs::canonical(request.model).string() : request.model;
    }
    spec.name = request.name.empty() ? spec.name : request.name;
    spec.replicates = request.replicates > 0 ? request.replicates : spec.replicates;
    spec.keep = request.keep.empty() ? spec.keep : keepNamed(request.keep);
    return {std::move(spec), std::move(data)};
}

} // namespace statelens
