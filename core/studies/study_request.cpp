#include "studies/study_request.h"

#include "studies/presets.h"
#include "support/process.h"
#include "worlds/world.h"
#include <algorithm>

namespace statelens {

namespace fs = std::filesystem;

namespace {

std::string readingFlags(const ReadOptions& reading) {
    std::vector<std::string> columns;
    for (const auto& [role, name] : reading.columns) {
        columns.push_back(concat(role, "=", name));
    }
    std::string world;
    if (reading.world) {
        // A world from files is kept by its content, and not by the folder that it came from.
        world = reading.world->files() != nullptr ? "WORLD_FOLDER" : reading.world->name();
    }
    return concat(shellFlag("columns", join(columns, ",")), shellFlag("read-as", reading.format),
                  shellFlag("encoding", reading.encoding), shellFlag("world", world),
                  reading.skipBadRecords ? " --skip-bad" : "");
}

std::string namesOfData(const StudySpec& spec) {
    std::vector<std::string> names{spec.train.filename().string()};
    if (!spec.dev.empty()) {
        names.push_back("dev: " + spec.dev.filename().string());
    }
    if (!spec.test.empty()) {
        names.push_back("test: " + spec.test.filename().string());
    }
    return join(names, "; ");
}

/// Writes the options that were given beside the spec into its stored form.
void completeOrigin(StudySpec& spec, const StudyRequest& request) {
    Json& written = spec.origin.spec;
    written["model"] = spec.model;
    written["recipe"] = spec.recipe;
    written["replicates"] = spec.replicates;
    written["settings"] = spec.settings;
    written["keep"] = keepNames().at(static_cast<std::size_t>(spec.keep));
    spec.origin.command = commandFor(request);
}

} // namespace

std::string commandFor(const StudyRequest& request) {
    const std::string target = request.spec.is_null() ? request.target : concat("./", request.name, ".json");
    const std::string writesSpec =
        request.spec.is_null() ? ""
                               : concat("printf %s ", shellWord(request.spec.dump()), " > ", shellWord(target), "\n");
    return concat(writesSpec, "statelens-cli study run ", shellWord(target), shellFlag("data", request.data),
                  shellFlag("dev", request.dev), shellFlag("test", request.test), readingFlags(request.reading),
                  shellFlag("scale", request.scale == scaleNames().front() ? "" : request.scale),
                  shellFlag("model", request.model), shellFlag("replicates", concat(request.replicates)),
                  shellFlag("lora-rank", concat(request.loraRank)), shellFlag("keep", request.keep),
                  shellFlag("name", request.name));
}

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
    const std::string dataName = keepsPaths || request.dataName.empty() ? namesOfData(spec) : request.dataName;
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
    StudyRequest given = request;
    if (keepsPaths) {
        given.data = given.dev = given.test = "";
    }
    completeOrigin(spec, given);
    spec.origin.data = dataName;
    return {std::move(spec), std::move(data)};
}

} // namespace statelens
