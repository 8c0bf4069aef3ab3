#include "studies/run_study.h"

#include "answers/make_run.h"
#include "evaluation/evaluate.h"
#include "evaluation/evaluation_file.h"
#include "support/files.h"

#include <algorithm>
#include <set>
#include <thread>

namespace statelens {

namespace fs = std::filesystem;

namespace {

void trainStage(const StageRunner& runner, const StudyPlan& plan, const StagePlan& stage, const Task& task) {
    const StageStore& store = runner.store;
    const RunFolder run = store.run(stage.key);
    if (run.isFinished() && run.answersSaved()) {
        return;
    }
    if (run.isFinished() && methodNamed(stage.settings.method).trains()) {
        // Its weights were removed. Moving it first leaves no half of a run if this is killed.
        const fs::path old = store.folder(stage.key) / "removed";
        fs::remove_all(old);
        fs::rename(run.path(), old);
        fs::remove_all(old);
    }
    store.requireIntact(plan.data.train);
    store.requireIntact(plan.data.dev);
    TrainingRequest request{store.data(plan.data.train), store.data(plan.data.dev), run.path(), stage.settings};
    request.settings.device = runner.device;
    if (!stage.parent.empty()) {
        request.settings.model = store.run(stage.parent).path().string();
    }
    if (!stage.stepsOf.empty()) {
        request.settings.maxSteps = store.run(stage.stepsOf).read().steps;
    }
    if (methodNamed(stage.settings.method).kind == MethodKind::Imported) {
        store.requireIntact(plan.data.test);
        request.dev = store.data(plan.data.test);
    }
    makeRun(request, runner.locateModel, task);
}

/// It lies with the plan's first stage on that server.
fs::path serverLockOf(const StageStore& store, const StudyPlan& plan, const StagePlan& stage) {
    const auto first =
        std::ranges::find(plan.stages, stage.settings.model, [](const StagePlan& one) { return one.settings.model; });
    createFolders(store.folder(first->key));
    return store.folder(first->key) / "server.lock";
}

/// What the stage's server has answered to the workspace's other stages, whose prompts are often the same.
std::vector<fs::path> repliesFrom(const StageStore& store, const StagePlan& stage) {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(store.folder(stage.key).parent_path())) {
        const RunFolder other = store.run(entry.path().filename());
        if (entry.path().filename() != stage.key && fs::exists(other.replies()) && other.isFinished() &&
            other.read().settings.model == stage.settings.model) {
            files.push_back(other.replies());
        }
    }
    return files;
}

using MetricsByDecoding = std::map<std::string, std::vector<std::string>>;

/// Those that are missing. One that a server or a file cannot give is stored as such.
MetricsByDecoding metricsToMeasure(const StageStore& store, const StudyPlan& plan, const StagePlan& stage) {
    MetricsByDecoding missing;
    for (const std::string& name : store.missingMetrics(plan, stage)) {
        const Measurement measurement = Measurement::named(name);
        // What a server or a file can give is known only now, and the other series are not held up by it.
        const std::string obstacle = methodNamed(stage.settings.method).trains()
                                         ? ""
                                         : obstacleToMeasuring(measurement.metric, store.run(stage.key).read());
        if (obstacle.empty()) {
            missing[measurement.decoding.name()].push_back(measurement.metric);
        } else {
            writeEvaluation(store.metric(plan, stage.key, name), {.notMeasured = {{measurement.metric, obstacle}}});
        }
    }
    return missing;
}

void measure(const StageRunner& runner, const StudyPlan& plan, const StagePlan& stage, const MetricsByDecoding& missing,
             std::vector<fs::path> earlierReplies, const Task& task) {
    const StageStore& store = runner.store;
    const std::unique_ptr<Predictor> predictor = openPredictor(
        store.run(stage.key), {.device = runner.device, .earlierReplies = std::move(earlierReplies)}, task);
    const Corpus test = store.readData(plan.data.test, task);
    for (const auto& [name, metrics] : missing) {
        const SeriesDecoding decoding = SeriesDecoding::named(name);
        const std::unique_ptr<Predictor> reranker =
            decoding.reranker.empty() ? nullptr
                                      : openPredictor(store.run(decoding.reranker), {.device = runner.device}, task);
        const Evaluation all =
            evaluate(*predictor, test,
                     {.metrics = metrics, .decoding = {decoding.decoding, decoding.pool, reranker.get()}}, task);
        for (const Metric& metric : all.metrics) {
            writeEvaluation(store.metric(plan, stage.key, Measurement{metric.name, decoding}.name()),
                            {{metric}, all.contexts, all.overlongContexts, all.seenInTraining, all.warnings});
        }
    }
}

void measureStage(const StageRunner& runner, const StudyPlan& plan, const StagePlan& stage, const Task& task) {
    const MetricsByDecoding missing = metricsToMeasure(runner.store, plan, stage);
    if (missing.empty()) {
        return;
    }
    if (!isServerAddress(stage.settings.model)) {
        measure(runner, plan, stage, missing, {}, task);
        return;
    }
    // The stages of one server take turns, so that each finds what the others have paid for.
    const FileDescriptor turn = openLock(serverLockOf(runner.store, plan, stage));
    while (!turn.tryLock()) {
        task.advance({"Waiting for another stage that asks this server"});
        sleepUnlessStopped(std::chrono::seconds(1), task.stop);
    }
    measure(runner, plan, stage, missing, repliesFrom(runner.store, stage), task);
}

std::size_t countOf(const std::vector<StageStatus>& statuses, StageState state) {
    return std::ranges::count(statuses, state, &StageStatus::state);
}

} // namespace

StageOutcome runStage(const StageRunner& runner, const StudyPlan& plan, const StagePlan& stage, const Task& task) {
    const StageStore& store = runner.store;
    const std::size_t index = &plan.stage(stage.key) - plan.stages.data();
    const std::vector<StageStatus> before = store.statuses(plan);
    if (!before[index].isReady) {
        return before[index].state == StageState::Done ? StageOutcome::Done : StageOutcome::NotTaken;
    }
    createFolders(store.folder(stage.key));
    {
        const FileDescriptor lock = openLock(store.lock(stage.key));
        if (!lock.tryLock() || fs::exists(store.failure(stage.key))) {
            return StageOutcome::NotTaken;
        }
        const auto showProgress = [&](Progress progress) {
            progress.activity = concat(stage.name, " (", countOf(before, StageState::Done) + 1, " of ", before.size(),
                                       "): ", progress.activity);
            task.advance(progress);
        };
        const Task ofStage{task.stop, showProgress, task.onNotice};
        try {
            trainStage(runner, plan, stage, ofStage);
            measureStage(runner, plan, stage, ofStage);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& failure) {
            store.recordFailure(stage.key, failure.what());
            task.notice(concat("The stage \"", stage.name, "\" failed: ", failure.what()));
            return StageOutcome::Failed;
        }
    }
    if (runner.afterStage) {
        runner.afterStage();
    }
    return StageOutcome::Done;
}

void awaitNeededStages(const StageStore& store, const StudyPlan& plan, const StagePlan& stage, const Task& task) {
    constexpr int mostSeconds = 90;
    const std::size_t index = &plan.stage(stage.key) - plan.stages.data();
    for (int second = 0; second < mostSeconds; ++second) {
        if (const StageStatus status = store.statuses(plan)[index];
            status.isReady || (status.state != StageState::Waiting && status.state != StageState::Running)) {
            return;
        }
        task.advance({"Waiting for the files of a stage that this one needs"});
        sleepUnlessStopped(std::chrono::seconds(1), task.stop);
    }
    // Otherwise every later task would hold its node for as long again.
    const std::vector<StageStatus> statuses = store.statuses(plan);
    for (const std::string& key : stage.needs()) {
        if (statuses[&plan.stage(key) - plan.stages.data()].isReady) {
            store.recordFailure(key, "its job ended without a result");
        }
    }
}

void workOnStudy(const StageRunner& runner, const StudyPlan& plan, const Task& outer) {
    // Most stages have the same things to say, so each is passed on once. A stage's own log has all of its notices.
    // The plan's warnings stand beside its results.
    std::set<std::string> told;
    announce(plan.warnings, {.onNotice = [&](const std::string& notice) { told.insert(notice); }});
    const Task task{outer.stop, outer.onProgress, [&](const std::string& notice) {
                        if (told.insert(notice).second) {
                            outer.notice(notice);
                        }
                    }};
    while (true) {
        throwIfStopped(task.stop);
        const std::vector<StageStatus> statuses = runner.store.statuses(plan);
        const auto ready = std::ranges::find_if(statuses, &StageStatus::isReady);
        if (ready != statuses.end() &&
            runStage(runner, plan, plan.stages[ready - statuses.begin()], task) != StageOutcome::NotTaken) {
            continue;
        }
        if (countOf(statuses, StageState::Waiting) + countOf(statuses, StageState::Running) > 0) {
            task.advance({"Waiting for a stage that runs elsewhere"});
            std::this_thread::sleep_for(std::chrono::milliseconds(300));
        } else if (const std::size_t failed = countOf(statuses, StageState::Failed); failed > 0) {
            const auto first = std::ranges::find(statuses, StageState::Failed, &StageStatus::state);
            throw Error(concat(failed, " of ", statuses.size(), " stages failed, which blocks ",
                               countOf(statuses, StageState::Blocked), " more. The first: ", first->message));
        } else {
            // What is to be kept may have changed since the last stage ended.
            if (runner.afterStage) {
                runner.afterStage();
            }
            return;
        }
    }
}

} // namespace statelens
