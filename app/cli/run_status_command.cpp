#include "console.h"
#include "launching.h"

#include "answers/served/server.h"
#include "training/run_history.h"

namespace statelens::cli {
namespace {

struct RunStatusArguments {
    std::string action;
    std::string run;
    bool json = false;
};

/// In a run's own words, where those of a stage would be "waiting" and "done".
std::pair<std::string, std::string> stateAndMessage(const RunFolder& run, const StageStatus& status) {
    if (status.state != StageState::Waiting && status.state != StageState::Done) {
        return {std::string(nameOf(status.state)), status.message};
    }
    if (!run.exists()) {
        return {"not started", ""};
    }
    const RunRecord record = run.read();
    return {std::string(nameOf(record.status)), record.status == RunStatus::Failed ? record.message : ""};
}

void printRunStatus(const Work& work, bool asJson, const Task& task) {
    const WorkStatus status = currentStatus(work, task);
    const auto [state, message] = stateAndMessage(work.run(), status.items.front());
    RunHistory history(work.run().events());
    history.update();
    if (asJson) {
        Json json{{"state", state}, {"message", message}, {"step", history.step()}, {"steps", history.totalSteps()}};
        json["warnings"] = toJson(work.run().exists() ? work.run().read().warnings : Warnings());
        json.update(whereaboutsOf(work, status));
        print(toJsonLine(json));
    } else {
        print(printable(concat(state, " at step ", history.step(), " of ", history.totalSteps(),
                               message.empty() ? "" : ": " + message, "\n")));
    }
}

void actOnRun(const RunStatusArguments& given, const Task& task) {
    const Work work{RunFolder(given.run)};
    if (!storedLaunch(work)) {
        work.run().read(); // It refuses a folder that is not a run.
    }
    if (given.action == "status") {
        printRunStatus(work, given.json, task);
    } else if (given.action == "allow") {
        const TrainingSettings settings = work.run().exists() ? work.run().read().settings : work.request().settings;
        if (!isServerAddress(settings.model)) {
            throw FileError(given.run, "asks no server, so there is nothing to allow");
        }
        agreeToServer(work.run(), settings);
        print(printable(describeDestination(settings) + "\n"));
    } else if (given.action == "cancel") {
        runnerOf(work)->cancel(work, task);
    } else {
        currentStatus(work, task);
        fetchWeights({work.run()}, task);
        print(printable(concat("The weights are in ", work.run().savedModel().string(), "\n")));
    }
}

} // namespace

Command runCommand() {
    const auto given = std::make_shared<RunStatusArguments>();
    return {"run",
            "Follow, stop or fetch a run that train started with --on, or allow its server",
            "status run",
            {required(choice("ACTION", {"status", "cancel", "fetch", "allow"}, given->action,
                             "status also brings new results here, and fetch the weights; allow lets a run from "
                             "someone else ask its server")),
             required(text("RUN", "RUN", given->run, "A run folder")),
             toggle("--json", given->json, "Print the status as JSON")},
            [given](const Task& task) { actOnRun(*given, task); }};
}

} // namespace statelens::cli
