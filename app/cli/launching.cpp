#include "launching.h"

#include "console.h"
#include "inputs.h"
#include "runners/study_lanes.h"
#include "studies/study_estimate.h"

namespace statelens::cli {
namespace {

void requireFinished(const Work& work, const WorkStatus& status) {
    if (status.isFinished()) {
        return;
    }
    const auto failed = std::ranges::find(status.items, StageState::Failed, &StageStatus::state);
    if (failed == status.items.end()) {
        throw Error("it has stopped before its end; repeat the command to resume it");
    }
    throw Error(work.isStudy() ? concat(describeProgress(status.items), ". The first failure: ", failed->message)
                               : failed->message);
}

} // namespace

Option LaunchChoice::jobsOption() {
    return number("--jobs", given.jobs, 1, 32,
                  "Stages at once on each device; they share the cores unless --threads is given");
}

std::vector<Option> LaunchChoice::hostOptions() {
    return {
        text("--host", "NAME", given.host.name, "As your ssh takes it, such as gpu-box or me@gpu.example.org"),
        text("--torch", "DIR", given.host.torch, "A Python environment or PyTorch folder there; by default python3's"),
        text("--remote-folder", "DIR", given.host.folder,
             "For StateLens's files there; by default ~/.local/share/statelens/remote")};
}

void LaunchChoice::addPlaceOptions(Command& command) {
    addGroup(command, "Where it runs",
             {choice("--on", placeNames(), on, "By default local, unless it was last started on Slurm or over SSH"),
              toggle("--wait", waits, "Stay until it has ended; that is the default over SSH"),
              toggle("--no-wait", leaves, "Return once it has started")});
    addGroup(command, "Over SSH", hostOptions());
    addGroup(command, "Over SSH",
             {toggle("--slurm", given.hostHasSlurm, "Submit to the host's Slurm; any option below implies it")});
    for (const SlurmField& field : slurmFields()) {
        const std::string flag = "--" + field.name;
        addGroup(command, "Slurm, for each stage",
                 {field.text != nullptr ? text(flag, "TEXT", given.slurm.*field.text, field.help)
                                        : number(flag, given.slurm.*field.number, 0, field.most, field.help)});
    }
}

void LaunchChoice::applyEffort() const {
    useThreads(given.threads > 0 || given.jobs == 1 ? given.threads : threadsForEachOf(given.jobs));
}

Launch LaunchChoice::resolve(const std::optional<Launch>& stored) const {
    Launch launch = given;
    launch.place = !on.empty() ? placeNamed(on) : given.host.name.empty() ? Launch::Place::Here : Launch::Place::Ssh;
    const bool isSameHost = stored && (given.host.name.empty() || given.host.name == stored->host.name);
    const bool namesNoPlace = on.empty() && given.host.name.empty();
    if (namesNoPlace && stored && stored->place != Launch::Place::Background) {
        // Everything goes on as it was launched, except for what is given anew.
        Json merged = toJson(*stored);
        merged.patch_inplace(Json::diff(toJson(Launch()), toJson(given)));
        launch = launchFromJson(merged);
    } else if (launch.place == Launch::Place::Ssh && isSameHost && stored->place == Launch::Place::Ssh &&
               !stored->isOfAnotherAccount()) {
        launch.host = {stored->host.name, given.host.torch.empty() ? stored->host.torch : given.host.torch,
                       given.host.folder.empty() ? stored->host.folder : given.host.folder};
        // A login node must not be given the training that its cluster was meant for.
        if (stored->hostHasSlurm && given.slurm == SlurmOptions()) {
            launch.slurm = stored->slurm;
            launch.hostHasSlurm = true;
        }
    }
    if (launch.place != Launch::Place::Ssh && (given.host != SshHost() || given.hostHasSlurm)) {
        throw UsageError("--host, --torch, --remote-folder and --slurm go with --on ssh");
    }
    launch.hostHasSlurm = launch.place == Launch::Place::Ssh && (launch.hostHasSlurm || launch.slurm != SlurmOptions());
    validate(launch);
    return launch;
}

bool launchWork(const Work& work, const LaunchChoice& choice, const Task& task) {
    const Launch launch = choice.resolve(storedLaunch(work));
    const bool isAsBefore = choice.on.empty() && choice.given.host.name.empty() && launch.place != Launch::Place::Here;
    if (isAsBefore) {
        runnerOf(work); // It refuses a host that someone else chose.
        task.notice(
            concat("It is resumed ", describePlace(launch), ", where it was started. --on chooses another place."));
    }
    if (const std::optional<Launch> before = storedLaunch(work);
        before && !isSamePlace(*before, launch) && knownStatus(work).isActive) {
        currentStatus(work, task);
    }
    if (!launch.usesSlurm() && choice.given.slurm != SlurmOptions()) {
        task.notice("warning: Slurm's options have no effect without --on slurm or --on ssh.");
    }
    requireNotElsewhere(work, launch, task);
    const std::unique_ptr<Runner> runner = makeRunner(launch);
    if (launch.place == Launch::Place::Here) {
        if (work.isStudy()) {
            task.notice(describeCost(work.statuses(), {}));
        }
        runner->submit(work, task);
        return true;
    }
    print(printable(runner->submit(work, task) + "\n"));
    if (choice.leaves || !(choice.waits || isAsBefore || launch.place == Launch::Place::Ssh)) {
        return false;
    }
    try {
        requireFinished(work, follow(*runner, work, task));
    } catch (const Cancelled&) {
        task.notice(concat("The work continues ", describePlace(launch),
                           ". Repeat the command to follow it, or stop it with ", work.isStudy() ? "study" : "run",
                           " cancel."));
        throw;
    }
    return true;
}

WorkStatus currentStatus(const Work& work, const Task& task) {
    WorkStatus status = knownStatus(work);
    const Launch launch = storedLaunch(work).value_or(Launch());
    if (!launch.isOfAnotherAccount() && (status.isActive || !status.isFinished())) {
        status = makeRunner(launch)->poll(work, task);
    }
    if (!status.doubt.empty()) {
        task.notice(concat("warning: ", status.doubt, ". This is what was last known."));
    }
    return status;
}

Json whereaboutsOf(const Work& work, const WorkStatus& status) {
    const Launch launch = storedLaunch(work).value_or(Launch());
    const bool isOnHost = launch.place == Launch::Place::Ssh;
    return {{"worker", isOnHost ? status.isActive : work.hasWorker()},
            {"on", toJson(launch).at("on")},
            {"host", isOnHost ? Json(launch.host.name) : Json()},
            {"doubt", status.doubt.empty() ? Json() : Json(status.doubt)}};
}

StudyReport reportOf(const Work& study, const WorkStatus& status) {
    const StageStore store = study.workspace().studies().store();
    // A plan that is only being looked at has no stored data yet.
    const bool isStored = study.workspace().studies().has(study.plan().name) &&
                          study.workspace().studies().read(study.plan().name).data == study.plan().data;
    StudyReport report = readStudyReport(store, isStored ? store.withCheckedData(study.plan()) : study.plan());
    report.stages = status.items;
    return report;
}

void printResults(const StudyReport& report) {
    std::string text = concat(report.plan.title, ": ", describeProgress(report.stages), ". ", report.plan.note, "\n");
    for (const Figure& figure : report.figures) {
        text += concat("\n", figure.title, figure.xLabel.empty() ? "" : ", by " + asciiLower(figure.xLabel), "\n");
        for (const FigureSeries& series : figure.series) {
            for (const FigurePoint& point : series.points) {
                const std::string place = series.isReference      ? " (a reference: the same runs at every point)"
                                          : figure.xLabel.empty() ? ""
                                                                  : concat(" at ", point.x);
                text += concat("  ", series.label, place, ": ", describe(figure, point), "\n");
                if (series.isReference) {
                    break;
                }
            }
        }
        text += figure.floor ? concat("  ", figure.floorLabel, ": ", formatPercent(*figure.floor), "\n") : "";
    }
    if (!report.figures.empty()) {
        text += "\nAfter ± stands the standard error over replicates, and in brackets a 95% interval over seeds and "
                "transcripts. With one replicate it leaves out the seed.\n";
    }
    for (const Warning& warning : report.warnings) {
        text += "warning: " + describe(warning) + "\n";
    }
    print(printable(text + (report.findings.empty() ? "" : "\n" + join(report.findings, "\n") + "\n")));
}

} // namespace statelens::cli
