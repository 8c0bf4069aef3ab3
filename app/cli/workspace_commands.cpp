#include "console.h"
#include "inputs.h"
#include "launching.h"
#include "runners/detached.h"
#include "runners/ssh/far_side.h"
#include "runners/study_lanes.h"
#include "studies/quick_tour.h"

namespace statelens::cli {

Command tourCommand() {
    struct Arguments {
        std::string workspace;
        LaunchChoice launch;
        QuickTourOptions tour;
    };
    const auto given = std::make_shared<Arguments>();
    given->launch.given.jobs = 0; // It stands for an option that was not given.
    return {"tour",
            "Run the window's Quick tour: a small study on generated Alchemy",
            "--workspace tour --seed 2",
            {required(text("--workspace", "DIR", given->workspace, "The folder to keep it in; the window opens it")),
             number("--seed", given->tour.seed, 0, largestSeed, "Draws the data and the weights; 1 by default"),
             real("--scale", given->tour.scale, 0.001, 10, "Multiplies its data and steps; 1 by default"),
             text("--device", "NAME", given->launch.given.device, "auto (the default), cpu, cuda or cuda:N"),
             threadsOption(given->launch.given.threads), given->launch.jobsOption()},
            [given](const Task& task) {
                if (Launch& launch = given->launch.given; launch.jobs == 0) {
                    launch.jobs = launch.threads > 0 ? 1 : jobsForTinyModels(launch.device);
                }
                given->launch.applyEffort();
                const Workspace workspace(given->workspace);
                const Work work(workspace,
                                workspace.studies().add(quickTourSpec(given->tour), quickTourData(given->tour)));
                launchWork(work, given->launch, task);
                printResults(reportOf(work, knownStatus(work)));
            }};
}

Command exampleCommand() {
    const auto folder = std::make_shared<std::string>();
    return {"example",
            "Unpack the example workspace, with its finished studies and their models",
            "--workspace example",
            {required(text("--workspace", "DIR", *folder, "A new or empty folder; the window opens it"))},
            [folder](const Task& task) { writeExample(*folder, task); }};
}

Command workCommand() {
    struct Arguments {
        std::string workspace;
        std::vector<std::string> ids;
        LaunchChoice launch;
    };
    const auto given = std::make_shared<Arguments>();
    return {"work",
            "Work through runs and studies that a workspace holds, as a detached worker does",
            "--workspace lab runs/text-1 studies/diagnose",
            {text("--workspace", "DIR", given->workspace, "The workspace; without one, each ID is a run folder"),
             text("--device", "NAME", given->launch.given.device,
                  "auto, the default, is every GPU for a study, and a run's own"),
             threadsOption(given->launch.given.threads),
             given->launch.jobsOption(),
             {.names = "ID",
              .help = "runs/NAME or studies/NAME",
              .take = [given](const std::string& id) { given->ids.push_back(id); },
              .valueName = "ID",
              .required = true,
              .repeats = true}},
            [given](const Task& task) {
                given->launch.applyEffort();
                std::vector<Work> all;
                for (const std::string& id : given->ids) {
                    all.push_back(given->workspace.empty() ? Work(RunFolder(id))
                                                           : Work::withId(Workspace(given->workspace), id));
                }
                doWork(all, given->launch.given, task);
            }};
}

Command serveCommand() {
    const auto root = std::make_shared<std::string>();
    return {"serve",
            "Answer another StateLens on standard input and output; --on ssh starts this on the host",
            "~/.local/share/statelens/remote",
            {required(text("DIR", "DIR", *root, "The folder that holds its data, runs and studies"))},
            [root](const Task& task) { serveConnection(*root, task); }};
}

} // namespace statelens::cli
