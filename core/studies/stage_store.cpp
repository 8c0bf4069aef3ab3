#include "studies/stage_store.h"

#include "evaluation/evaluation_file.h"
#include "support/files.h"
#include "support/hash.h"

#include <algorithm>
#include <fstream>
#include <set>

namespace statelens {

namespace fs = std::filesystem;

namespace {

constexpr int failureVersion = 1;
constexpr std::size_t dataHashLength = 16;

/// A measurement is one line. Every look at a study asks this of them all, so it reads only the last byte.
bool isWholeLine(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(-1, std::ios::end);
    return stream.get() == '\n';
}

std::string measurementName(const std::string& metric, const std::string& test, MetricVersion version) {
    // Format 1 had no versions in its names, and its files are those of the first.
    return concat(fs::path(metric).filename().string(), "-", test,
                  version == MetricVersion() ? "" : concat("-judge", version.judge, "-definition", version.definition),
                  ".json");
}

MetricVersion wantedVersion(const StudyPlan& plan, const std::string& name) {
    const std::string metric = Measurement::named(name).metric;
    return plan.versions.contains(metric) ? plan.versions.at(metric) : MetricVersion();
}

bool hasWeightsAnywhere(const RunFolder& run) {
    try {
        return run.answersSaved() ||
               (fs::exists(run.remoteWeights()) && readJsonFile(run.remoteWeights())["bytes"] > 0);
    } catch (const FileError&) {
        return false;
    }
}

/// Whether reading fails because the file is damaged, and not because a later release wrote it.
bool isDamaged(const std::function<void()>& read) {
    try {
        read();
        return false;
    } catch (const NewerFormat&) {
        return false;
    } catch (const FileError&) {
        return true;
    }
}

/// A server that refused some requests may have been mended, and what it did answer is not asked again.
bool lacksServedAnswers(const StagePlan& stage, const fs::path& measurement) {
    return isServerAddress(stage.settings.model) &&
           std::ranges::count(readEvaluation(measurement).warnings, "unanswered_contexts", &Warning::kind) > 0;
}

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
    return folder(key) / "metrics" / measurementName(name, plan.data.test, wantedVersion(plan, name));
}

std::optional<fs::path> StageStore::storedMetric(const StudyPlan& plan, const std::string& key,
                                                 const std::string& name) const {
    if (fs::path wanted = metric(plan, key, name); isWholeLine(wanted)) {
        return wanted;
    }
    const MetricVersion newest = wantedVersion(plan, name);
    if (newest == MetricVersion() || hasWeightsAnywhere(run(key))) {
        return std::nullopt;
    }
    constexpr int mostVersions = 20;
    for (int judge = std::min(newest.judge, mostVersions); judge > 0; --judge) {
        for (int definition = std::min(newest.definition, mostVersions); definition > 0; --definition) {
            if (fs::path earlier = folder(key) / "metrics" / measurementName(name, plan.data.test, {judge, definition});
                isWholeLine(earlier)) {
                return earlier;
            }
        }
    }
    return std::nullopt;
}

std::vector<std::string> StageStore::missingMetrics(const StudyPlan& plan, const StagePlan& stage) const {
    std::vector<std::string> missing = stage.metrics;
    std::erase_if(missing, [&](const std::string& name) { return storedMetric(plan, stage.key, name).has_value(); });
    return missing;
}

std::string StageStore::hashOf(const Corpus& corpus) {
    return sha256(toNativeText(corpus.transcripts)).substr(0, dataHashLength);
}

void StageStore::addData(const StudyData& data) const {
    for (const Corpus* corpus : {&data.train, &data.dev, &data.test}) {
        const std::string text = toNativeText(corpus->transcripts);
        if (const std::string hash = sha256(text).substr(0, dataHashLength); isDamaged([&] { requireIntact(hash); })) {
            writeFileAtomically(this->data(hash), text);
        }
    }
}

void StageStore::requireIntact(const std::string& hash) const {
    if (!fs::exists(data(hash)) || !sha256OfFile(data(hash)).starts_with(hash)) {
        throw FileError(data(hash), "is missing, or has changed since the study stored it, as its hash shows; run the "
                                    "study from its spec or its data again, which restores the file");
    }
}

Corpus StageStore::readData(const std::string& hash, const Task& task) const {
    requireIntact(hash);
    return readCorpus(data(hash), task);
}

StudyPlan StageStore::withCheckedData(StudyPlan plan) const {
    const StudyFiles& files = plan.data;
    std::vector<std::string> changed;
    for (const std::string& hash : std::set{files.train, files.dev, files.test}) {
        if (isDamaged([&] { requireIntact(hash); })) {
            changed.push_back(data(hash).string());
        }
    }
    addWarning(plan.warnings,
               {"changed_data", changed.size(),
                concat("This data is missing or has changed since the study stored it, as its hash shows: ",
                       join(changed, ", "), "."),
                "Run the study from its spec or its data again, which restores it."});
    if (changed.empty() && !plan.isDataChecked) {
        addWarnings(plan.warnings, leaksIn(readData(files.train), readData(files.dev), readData(files.test)));
        plan.isDataChecked = true;
    }
    return plan;
}

std::vector<StageStatus> StageStore::statuses(const StudyPlan& plan) const {
    std::vector<StageStatus> statuses(plan.stages.size());
    std::set<std::string> wantedWeights;
    // Backwards, so that a stage knows whether an unfinished one starts from it.
    for (std::size_t index = plan.stages.size(); index-- > 0;) {
        const StagePlan& stage = plan.stages[index];
        const bool hasWeights = run(stage.key).answersSaved().has_value();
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
        for (const std::string& reranker : stage.rerankers()) {
            wantedWeights.insert(reranker);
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
        removeDamaged(plan, stage);
    }
}

void StageStore::removeDamaged(const StudyPlan& plan, const StagePlan& stage) const {
    const RunFolder trained = run(stage.key);
    const bool hasDamagedRecord = (trained.exists() || trained.modelSaved()) && isDamaged([&] { trained.read(); });
    const bool hasDamagedWeights = trained.modelSaved() && trained.hasLostWeights();
    std::vector<fs::path> damaged;
    for (const std::string& name : stage.metrics) {
        if (const auto file = storedMetric(plan, stage.key, name);
            file && (isDamaged([&] { readEvaluation(*file); }) || lacksServedAnswers(stage, *file))) {
            damaged.push_back(*file);
        }
    }
    if (hasDamagedRecord) {
        // Without its record a run cannot be told from another, so its figures go with it.
        damaged = {folder(stage.key) / "metrics", trained.path()};
    } else if (hasDamagedWeights) {
        damaged.push_back(trained.model());
    }
    if (damaged.empty()) {
        return;
    }
    if (const FileDescriptor held = openLock(lock(stage.key)); held.tryLock()) {
        std::ranges::for_each(damaged, removeAll);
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
            fs::remove(configurationIn(run(key).model()), ignored);
            fs::remove_all(run(key).model(), ignored);
            fs::remove_all(run(key).scorer().model(), ignored);
        }
    }
}

} // namespace statelens
