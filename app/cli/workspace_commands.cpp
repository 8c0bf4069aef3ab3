#include "console.h"
#include "inputs.h"
#include "runners/detached.h"
#include "studies/quick_tour.h"
#include "study_running.h"
#include "workspace/example.h"

namespace statelens::cli {

Command tourCommand() {
    struct Arguments {
        std::string workspace;
        Effort effort;
        QuickTourOptions tour;
    };
    const auto given = std::make_shared<Arguments>();
    return {"tour",
            "Run the window's Quick tour: a small study on generated Alchemy",
            "--workspace tour --seed 2",
            {required(text("--workspace", "DIR", given->workspace, "The folder to keep it in; the window opens it")),
             number("--seed", given->tour.seed, 0, largestSeed, "Draws the data and the weights; 1 by default"),
             real("--scale", given->tour.scale, 0.001, 10, "Multiplies its data and steps; 1 by default"),
             text("--device", "NAME", given->effort.device, "auto (the default), cpu, cuda or cuda:N"),
             threadsOption(given->effort.threads), given->effort.jobsOption()},
            [given](const Task& task) {
                given->effort.apply();
                const Workspace workspace(given->workspace);
                runHere(workspace, workspace.studies().add(quickTourSpec(given->tour), quickTourData(given->tour)),
                        given->effort, task);
            }};
}

Command exampleCommand() {
    const auto folder = std::make_shared<std::string>();
    return {"example",
            "Unpack the example workspace, with its finished studies and their models",
            "--workspace example",
            {required(text("--workspace", "DIR", *folder, "A new or empty folder; the window opens it"))},
            [folder](const Task& task) {
                const Workspace workspace(*folder);
                unpackExample(workspace, task);
                print(printable(join(workspace.studies().names(), "\n") + "\n"));
            }};
}

Command workCommand() {
    struct Arguments {
        std::string workspace;
        std::vector<std::string> ids;
        Effort effort;
    };
    const auto given = std::make_shared<Arguments>();
    return {"work",
            "Work through runs and studies that a workspace holds, as a detached worker does",
            "--workspace lab runs/text-1 studies/diagnose",
            {required(text("--workspace", "DIR", given->workspace, "The workspace")),
             text("--device", "NAME", given->effort.device, "For studies; auto, the default, takes every GPU"),
             threadsOption(given->effort.threads),
             given->effort.jobsOption(),
             {.names = "ID",
              .help = "runs/NAME or studies/NAME",
              .take = [given](const std::string& id) { given->ids.push_back(id); },
              .valueName = "ID",
              .required = true,
              .repeats = true}},
            [given](const Task& task) {
                given->effort.apply();
                workOnJobs(Workspace(given->workspace), given->ids, given->effort.device, task, given->effort.jobs);
            }};
}

} // namespace statelens::cli
