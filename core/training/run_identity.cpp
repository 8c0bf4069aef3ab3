#include "training/run_identity.h"

#include "training/starting_model.h"

#include <algorithm>

namespace statelens {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void refuseOtherRun(const RunFolder& run, const std::string& difference) {
    throw FileError(run.path(), concat("holds a run with ", difference,
                                       "; repeat its settings to resume it, or choose another folder"));
}

void requireFreeFolder(const RunFolder& run) {
    if (!fs::exists(run.path())) {
        return;
    }
    if (!fs::is_directory(run.path())) {
        throw FileError(run.path(), "is a file, but a run needs a folder");
    }
    for (const auto& entry : fs::directory_iterator(run.path())) {
        if (entry.path() != run.lock() && entry.path() != run.launch() &&
            !entry.path().filename().string().starts_with('.')) {
            throw FileError(run.path(), "holds other files and is not a run; choose a new or empty folder");
        }
    }
}

void requireSameSettings(const RunFolder& run, const RunRecord& stored, const TrainingSettings& wanted) {
    const Json storedSettings = toJson(stored.settings);
    const Json wantedSettings = toJson(wanted);
    for (const SettingField& field : settingFields()) {
        // A parent is known by its weights, wherever it has been moved, and they decide the model's size.
        const bool isParent =
            (field.name == "model" || field.name.starts_with("tiny-")) && !stored.parentFingerprint.empty();
        if (!field.mayChangeOnResume && !isParent && storedSettings[field.name] != wantedSettings[field.name]) {
            refuseOtherRun(run,
                           concat(field.name, " ", storedSettings[field.name], ", not ", wantedSettings[field.name]));
        }
    }
}

void requireSameRun(const RunFolder& run, const RunRecord& stored, const RunRecord& wanted) {
    requireSameSettings(run, stored, wanted.settings);
    if (stored.parentFingerprint != wanted.parentFingerprint) {
        const bool isImported = methodNamed(stored.settings.method).kind == MethodKind::Imported;
        refuseOtherRun(run, concat("other ", isImported ? "answers" : "starting weights", " than those of ",
                                   wanted.settings.model));
    }
    if (stored.train.fingerprint != wanted.train.fingerprint) {
        refuseOtherRun(run, "other training data than " + wanted.train.path.string() + " now has");
    }
    if (stored.dev.fingerprint != wanted.dev.fingerprint) {
        refuseOtherRun(run, "other dev data than " + wanted.dev.path.string() + " now has");
    }
}

} // namespace

TrainingRequest withEditionOfItsRun(TrainingRequest request) {
    if (const RunFolder run(request.out); run.exists()) {
        request.reading.edition = run.read().edition;
    }
    return request;
}

RunRecord recordFor(const TrainingRequest& request, const TrainingData& data) {
    TrainingRequest whole = withWholePaths(request);
    whole.settings.layer = data.layer;
    return {.settings = whole.settings,
            .parentFingerprint = parentFingerprint(whole.settings),
            .domain = data.world->name(),
            .ownWorld = data.world->files() != nullptr ? data.world->shared() : nullptr,
            .train = {whole.train, data.train.fingerprint, data.train.items.size()},
            .dev = {whole.dev, data.dev.fingerprint, data.dev.items.size()},
            .annotations = methodNamed(request.settings.method).needsStates()
                               ? std::ranges::count_if(data.train.items, &TrainingItem::annotated)
                               : 0,
            .matchesLoosely = request.settings.matching == automatic
                                  ? methodNamed(request.settings.method).kind == MethodKind::Prompted
                                  : request.settings.matching == "loose",
            .edition = request.reading.edition};
}

std::optional<RunRecord> findFinished(const RunFolder& run, const RunRecord& wanted) {
    if (!run.exists()) {
        requireFreeFolder(run);
        return std::nullopt;
    }
    RunRecord stored = run.read();
    requireSameRun(run, stored, wanted);
    const bool isFinished = stored.status == RunStatus::Finished && !run.hasLostWeights();
    return isFinished ? std::optional(std::move(stored)) : std::nullopt;
}

} // namespace statelens
