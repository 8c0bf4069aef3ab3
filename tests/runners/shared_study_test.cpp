#include "helpers/test_support.h"
#include "runners/model_cache.h"
#include "runners/study_lanes.h"
#include "runners/workspace_jobs.h"
#include "studies/presets.h"
#include "support/files.h"

#include <future>

using namespace statelens;
using namespace statelens::testing;

class SharedStudyTest : public QObject {
    Q_OBJECT

private slots:
    void stagesSideBySideGiveTheSameFiguresAndLeaveOtherThreadsAlone() {
        const StudyData data = splitStudyData({"generated", generateTranscripts(worldNamed("alchemy"), 20, 1)}, {}, {});
        const auto tableWith = [&](std::int64_t jobs) {
            const ScratchFolder folder;
            const Workspace workspace(folder.path());
            const StudyPlan plan =
                workspace.studies().add(parseStudySpec(presetSpec("diagnose", "check", "", data.facts()), "."), data);
            workInLanes({workspace, plan}, {.devices = {"cpu"}, .jobs = jobs, .threads = 1}, {});
            std::vector<double> values;
            std::ranges::transform(readResults(workspace.studies().store(), plan), std::back_inserter(values),
                                   [](const ResultRow& row) { return row.metric.value; });
            return values;
        };
        const int usual = cpuThreads();
        setCpuThreads(3);
        const std::vector<double> inTurn = tableWith(1);
        QVERIFY(!inTurn.empty());
        QCOMPARE(tableWith(3), inTurn);
        QCOMPARE(std::async(std::launch::async, cpuThreads).get(), 3);
        QCOMPARE(jobsForTinyModels("cpu"), 3);
        setCpuThreads(usual);
    }

    void twoLanesShareAStudyWhileItIsPausedAndInspected() {
        const ScratchFolder folder;
        const Workspace workspace(folder.path());
        const StudyData data = splitStudyData({"generated", generateTranscripts(worldNamed("alchemy"), 20, 1)}, {}, {});
        const StudyPlan plan =
            workspace.studies().add(parseStudySpec(presetSpec("diagnose", "check", "", data.facts()), "."), data);
        JobQueue queue;
        for (const char* lane : {"first", "second"}) {
            Job job = studyJobs(workspace, plan.name, {"cpu"}).front();
            queue.submit({lane, lane, lane, job.work, true});
        }
        queue.setPaused(true);
        queue.setPaused(false);

        ModelCache models;
        const auto watch = [&] {
            std::size_t answers = 0;
            for (bool isLast = false; !isLast;) {
                isLast = std::ranges::none_of(queue.statuses(), &JobStatus::isActive);
                for (const RunEntry& run : liveCatalogue(workspace).runs) {
                    if (run.hasStatus(RunStatus::Finished) && run.record->abilities.writesText) {
                        answers +=
                            models.samples(run, data.test.transcripts[0], 1, {.count = 1, .maxTokens = 2}, {}).size();
                    }
                }
            }
            return answers;
        };
        auto other = std::async(std::launch::async, watch);
        QVERIFY(watch() > 0 && other.get() > 0);
        QVERIFY(workspace.catalogue().studies.at(0).report.isFinished());
        QCOMPARE(std::ranges::count(queue.statuses(), JobState::Finished, &JobStatus::state), 2);
    }
};

QTEST_GUILESS_MAIN(SharedStudyTest)
#include "shared_study_test.moc"
