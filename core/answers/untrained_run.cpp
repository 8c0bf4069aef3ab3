#include "answers/untrained_run.h"

#include "support/files.h"
#include "training/run_history.h"
#include "training/run_identity.h"
#include "training/trivial_states.h"

namespace statelens {

RunRecord storeUntrainedRun(const RunFolder& run, RunRecord record, const TrainingData& data, const Task& task,
                            const std::function<void(RunRecord&)>& write) {
    CommonestStates commonest = commonestStates(data.train, *data.world, data.layer, task);
    record.commonestNontrivialState = std::move(commonest.nontrivialState);
    record.commonestFacts = std::move(commonest.facts);

    createFolders(run.path());
    const FileDescriptor lock = openLock(run.lock());
    if (!lock.tryLock()) {
        throw FileError(run.path(), "is being made already");
    }
    // Another process may have used the folder meanwhile.
    if (std::optional<RunRecord> finished = findFinished(run, record)) {
        return std::move(*finished);
    }
    const auto recordEnd = [&](RunStatus status, const std::string& message) {
        record.status = status;
        record.message = message;
        run.write(record);
    };
    run.write(record);
    try {
        write(record);
    } catch (const Cancelled&) {
        recordEnd(RunStatus::Stopped, "Stopped.");
        throw;
    } catch (const std::exception& failure) {
        recordEnd(RunStatus::Failed, failure.what());
        throw;
    }
    appendEvent(run.events(), {.message = record.message});
    recordEnd(RunStatus::Finished, record.message);
    announce(record.warnings, task);
    return record;
}

} // namespace statelens
