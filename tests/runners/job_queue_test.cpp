#include "helpers/test_support.h"
#include "runners/job_queue.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

void untilStopped(const Task& task) {
    while (true) {
        task.advance({"Waiting"});
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

} // namespace

class JobQueueTest : public QObject {
    Q_OBJECT

private slots:
    void aLaneRunsOneJobAtATimeBesideOthers() {
        JobQueue queue;
        queue.submit({"first", "", "cpu", untilStopped});
        queue.submit({"second", "", "cpu", [](const Task&) { throw Error("no data"); }});
        queue.submit({"beside", "", "other", [](const Task&) {}});
        QTRY_COMPARE(queue.statuses()[2].state, JobState::Finished);
        QTRY_COMPARE(queue.statuses()[0].progress.activity, "Waiting");
        QCOMPARE(queue.statuses()[1].state, JobState::Waiting);
        queue.stop("first");
        QTRY_COMPARE(queue.statuses()[1].error, "no data");
        QCOMPARE(queue.statuses()[0].state, JobState::Stopped);
    }

    void endingTheQueueStartsNothingMore() {
        bool hasRun = false;
        {
            JobQueue queue;
            queue.submit({"first", "", "cpu", untilStopped});
            queue.submit({"second", "", "cpu", [&](const Task&) { hasRun = true; }});
        }
        QVERIFY(!hasRun);
    }
};

QTEST_GUILESS_MAIN(JobQueueTest)
#include "job_queue_test.moc"
