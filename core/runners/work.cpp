#include "runners/work.h"

#include "answers/make_run.h"
#include "runners/work_status.h"
#include "support/files.h"
#include "workspace/stored_files.h"

namespace statelens {
namespace fs = std::filesystem;
namespace {

const std::string keyOfSingleRun = "run";

fs::path requestFile(const RunFolder& run) {
    return run.launch() / "request.json";
}

TrainingRequest readRequest(const RunFolder& run) {
    TrainingRequest request{.out = run.path()};
    readVersionedFile(requestFile(run), stored::version, [&](const Json& json) {
        request.train = json.at("train").get<std::string>();
        request.dev = json.at("dev").get<std::string>();
        request.settings = settingsFromJson(json.at("settings"));
        request.reading = {json.at("columns"), json.at("skip-bad")};
        request.reading.format = json.value("read-as", "");
        request.reading.encoding = json.value("encoding", "");
        request.warnings = warningsIn(json);
        request.reading.world = worldFromJson(json.value("world", Json()));
    });
    return request;
}

} // namespace

Json toJson(const TrainingRequest& request) {
    return {{"version", stored::version},           {"train", request.train.string()},
            {"dev", request.dev.string()},          {"settings", toJson(request.settings)},
            {"columns", request.reading.columns},   {"skip-bad", request.reading.skipBadRecords},
            {"read-as", request.reading.format},    {"encoding", request.reading.encoding},
            {"warnings", toJson(request.warnings)}, {"world", toJson(request.reading.world)}};
}

Work::Work(Workspace workspace, StudyPlan plan)
    : workspace_(std::move(workspace)), plan_(std::move(plan)), id_(StudyShelf::idOf(plan_->name)) {}

Work::Work(const RunFolder& run) : run_(fs::absolute(run.path()).lexically_normal()) {}

Work Work::withId(const Workspace& workspace, const std::string& id) {
    if (const std::string name = StudyShelf::nameOf(id); !name.empty()) {
        return {workspace, workspace.studies().read(name)};
    }
    Work work(workspace.runFolder(fs::path(id).filename()));
    work.workspace_ = workspace;
    work.id_ = id;
    return work;
}

Work Work::storeRequest(const TrainingRequest& request, const Task& task) {
    requireMakeable(request, task);
    const TrainingRequest whole = withWholePaths(request);
    Work work{RunFolder(whole.out)};
    const RunFolder& run = work.run();
    // Until the run's record is here, only its request tells what is being trained.
    if (!run.exists() && fs::exists(requestFile(run)) && toJson(readRequest(run)) != toJson(whole) &&
        knownStatus(work).isActive) {
        throw FileError(
            run.path(),
            "holds a run with other settings that has just been started; cancel that, or choose another folder");
    }
    if (run.hasLostWeights()) {
        run.reopen();
    }
    requireReplaceable(requestFile(run), stored::version);
    writeJsonFile(requestFile(run), toJson(whole));
    return work;
}

TrainingRequest Work::request() const {
    if (fs::exists(requestFile(run_)) && !(workspace_ && workspace_->hasPlan(id_))) {
        return readRequest(run_);
    }
    return withWholePaths(workspace_ ? workspace_->trainingRequest(id_) : requestOf(run_));
}

fs::path Work::launchFolder() const {
    return isStudy() ? workspace_->folder() / id_ : run_.launch();
}

fs::path Work::workerFolder() const {
    return workspace_ ? workspace_->workerFolder(id_) : run_.launch();
}

bool Work::hasWorker() const {
    return isLocked(workerFolder() / "lock");
}

std::vector<std::string> Work::arguments() const {
    if (workspace_) {
        return {"--workspace=" + workspace_->folder().string(), id_};
    }
    return {run_.path()};
}

std::vector<WorkItem> Work::items() const {
    if (!isStudy()) {
        const TrainingRequest wanted = request();
        return {{keyOfSingleRun, {}, run_.path(), run_, {wanted.train, wanted.dev, wanted.settings.model}}};
    }
    const StageStore store = workspace_->studies().store();
    std::vector<WorkItem> items;
    for (const StagePlan& stage : plan_->stages) {
        const bool hasParent = !stage.parent.empty();
        const RunInputs inputs{store.data(plan_->data.train), store.data(plan_->data.dev),
                               hasParent ? store.run(stage.parent).path().string() : stage.settings.model};
        items.push_back({stage.key, stage.needs(), store.folder(stage.key), store.run(stage.key), inputs, hasParent});
    }
    return items;
}

std::vector<TrainingSettings> Work::settings() const {
    if (!isStudy()) {
        return {request().settings};
    }
    std::vector<TrainingSettings> all;
    for (const StagePlan& stage : plan_->stages) {
        all.push_back(stage.settings);
    }
    return all;
}

std::vector<StageStatus> Work::statuses() const {
    return isStudy() ? workspace_->studies().store().statuses(*plan_) : std::vector{statusOfRun()};
}

StageStatus Work::statusOfRun() const {
    if (isLocked(run_.lock())) {
        return {StageState::Running};
    }
    if (run_.isFinished()) {
        return {StageState::Done};
    }
    if (fs::exists(failureFile(keyOfSingleRun))) {
        return {StageState::Failed, readFailure(failureFile(keyOfSingleRun))};
    }
    return hasWorker() ? StageStatus{StageState::Running} : StageStatus{.isReady = true};
}

fs::path Work::failureFile(const std::string& key) const {
    return isStudy() ? workspace_->studies().store().failure(key) : run_.launch() / "failure.json";
}

void Work::recordFailure(const std::string& key, const std::string& message) const {
    writeFailure(failureFile(key), message);
}

void Work::clearFailure(const std::string& key) const {
    std::error_code ignored;
    fs::remove(failureFile(key), ignored);
}

void Work::clearFailures() const {
    if (isStudy()) {
        workspace_->studies().store().clearFailures(*plan_);
    } else {
        clearFailure(keyOfSingleRun);
    }
}

} // namespace statelens
