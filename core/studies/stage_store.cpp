#include "studies/stage_store.h"

#include "support/files.h"
#include "support/hash.h"

#include <algorithm>

#include <set>

namespace statelens {

namespace fs = std::filesystem;

namespace {

constexpr int failureVersion = 1;

} // namespace

void writeFailure(const fs::path& file, const std::string& message) {
    writeVersionedFile(file, failureVersion, {{"message", message}});
}

std::string readFailure(const fs::path& file) {
    std::string message;
    try {
        readVersionedFile(file, failureVersion, [&](const Json& json) { message = json.at("message"); });
    } catch (const Error& failure) {
        return failure.what();
    }
    return message;
}

std::string_view nameOf(StageState state) {
    constexpr std::array<std::string_view, 6> names{"waiting", "queued", "running", "failed", "blocked", "done"};
    return names.at(static_cast<std::size_t>(state));
}

std::vector<RunFolder> StageStore::runs(const StudyPlan& plan) const {
    std::vector<RunFolder> all;
    std::ranges::transform(plan.stages, std::back_inserter(all),
                           [&](const StagePlan& stage) { return run(stage.key); });
    return all;
}

fs::path StageStore::metric(const StudyPlan& plan, const std::string& key, const std::string& name) const {
    return folder(key) / "metrics" / concat(fs::path(name).filename().string(), "-", plan.data.test, ".json");
}

StudyFiles StageStore::addData(const StudyData& data, std::int64_t testExamples, bool write) const {
    const auto add = [&](const Corpus& corpus) {
        const std::string text = toNativeText(corpus.transcripts);
        std::string hash = sha256(text).substr(0, 16);
        if (write && !fs::exists(this->data(hash))) {
            writeFileAtomically(this->data(hash), text);
        }
        return hash;
    };
    return {add(data.train), add(data.dev), add(limitedTo(data.test, testExamples)), data.reportedSplit};
}

std::vector<std::string> StageStore::missingMetrics(const StudyPlan& plan, const StagePlan& stage) const {
    std::vector<std::string> missing = stage.metrics;
    std::erase_if(missing, [&](const std::string& name) { return fs::exists(metric(plan, stage.key, name)); });
    return missing;
}

std::vector<StageStatus> StageStore::statuses(const StudyPlan& plan) const {
    std::vector<StageStatus> statuses(plan.stages.size());
    std::set<std::string> wantedWeights;
    // Backwards, so that a stage knows whether an unfinished one starts from it.
    for (std::size_t index = plan.stages.size(); index-- > 0;) {
        const StagePlan& stage = plan.stages[index];
        const bool hasWeights = run(stage.key).modelSaved().has_value();
        const bool trained = run(stage.key).isFinished();
        if (trained && missingMetrics(plan, stage).empty() && (hasWeights || !wantedWeights.contains(stage.key))) {
            statuses[index].state = StageState::Done;
            continue;
        }
        if (isLocked(lock(stage.key))) {
            statuses[index].state = StageState::Running;
        } else if (fs::exists(failure(stage.key))) {
            statuses[index] = {StageState::Failed, readFailure(failure(stage.key))};
        }
        if (!trained || !hasWeights) {
            wantedWeights.insert(stage.parent);
        }
    }
    std::map<std::string, std::size_t> places;
    for (std::size_t index = 0; index < plan.stages.size(); ++index) {
        places[plan.stages[index].key] = index;
        StageStatus& status = statuses[index];
        status.isReady = status.state == StageState::Waiting;
        for (const std::string& key : status.isReady ? plan.stages[index].needs() : std::vector<std::string>()) {
            const StageStatus& needed = statuses[places.at(key)];
            status.isReady = status.isReady && needed.state == StageState::Done;
            if (needed.state == StageState::Failed || needed.state == StageState::Blocked) {
                status = {StageState::Blocked, needed.state == StageState::Failed
                                                   ? concat("needs \"", plan.stage(key).name, "\", which failed")
                                                   : needed.message};
            }
        }
    }
    return statuses;
}

void StageStore::recordFailure(const std::string& key, const std::string& message) const {
    writeFailure(failure(key), message);
}

void StageStore::clearFailures(const StudyPlan& plan) const {
    for (const StagePlan& stage : plan.stages) {
        std::error_code ignored;
        fs::remove(failure(stage.key), ignored);
    }
}

void StageStore::prune(const std::vector<StudyPlan>& plans) const {
    std::set<std::string> spare;
    std::set<std::string> wanted;
    for (const StudyPlan& plan : plans) {
        const std::vector<StageStatus> all = statuses(plan);
        for (std::size_t index = 0; index < all.size(); ++index) {
            const StagePlan& stage = plan.stages[index];
            const bool isDone = all[index].state == StageState::Done;
            (isDone && !stage.keepsWeights ? spare : wanted).insert(stage.key);
            wanted.insert(isDone ? "" : stage.parent);
        }
    }
    for (const std::string& key : spare) {
        if (wanted.contains(key) || !run(key).modelSaved()) {
            continue;
        }
        if (const FileDescriptor held = openLock(lock(key)); held.tryLock()) {
            // The configuration marks the folder as whole, so it goes first.
            std::error_code ignored;
            fs::remove(run(key).model() / "config.json", ignored);
            fs::remove_all(run(key).model(), ignored);
            fs::remove_all(run(key).scorer().model(), ignored);
        }
    }
}

} // namespace statelens
