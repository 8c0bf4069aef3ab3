// Reads what a workspace holds into its Catalogue.

#include "answers/served/server.h"
#include "support/files.h"
#include "workspace/layout.h"
#include "workspace/remote_weights.h"
#include "workspace/stored_files.h"
#include "workspace/workspace.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace fs = std::filesystem;
using namespace layout;
namespace {

/// Sorted. A folder that does not exist yet is empty.
std::set<fs::path> entriesOf(const fs::path& folder) {
    std::set<fs::path> entries;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::end(entry); entry.increment(failure)) {
        entries.insert(entry->path());
    }
    if (failure && failure != std::errc::no_such_file_or_directory) {
        throw FileError(folder, failure.message());
    }
    return entries;
}

void noteProblems(Catalogue& catalogue, const std::function<void()>& read) {
    try {
        read();
    } catch (const Error& failure) {
        catalogue.problems.emplace_back(failure.what());
    }
}

void readRecord(RunEntry& run) {
    if (run.folder.exists()) {
        run.record = run.folder.read();
        run.settings = run.record->settings;
        run.modelSaved = run.folder.modelSaved();
        run.answersSaved = run.folder.answersSaved();
        if (const auto remote = readRemoteWeights(run.folder); remote && !remote->isFinal) {
            run.weightsOnHost = remote->bytes;
        }
    }
}

/// Gives whether one is awaited.
bool noteAgreement(Catalogue& catalogue, const RunFolder& run, const TrainingSettings& settings) {
    const bool isAwaited = awaitsAgreement(run, settings);
    if (isAwaited) {
        catalogue.awaitedAgreements.push_back({run, settings});
    }
    return isAwaited;
}

} // namespace

Catalogue Workspace::catalogue() const {
    Catalogue catalogue;
    noteProblems(catalogue, [&] { listCorpora(catalogue); });
    noteProblems(catalogue, [&] { listRuns(catalogue); });
    noteProblems(catalogue, [&] { listStudies(catalogue); });
    for (RunEntry& run : catalogue.runs) {
        run.awaitsAgreement = noteAgreement(catalogue, run.folder, run.settings);
        if (const fs::path label = labelFile(run.id); isThere(label)) {
            noteProblems(catalogue, [&] { run.name = stored::readLabel(label); });
        }
    }
    return catalogue;
}

void Workspace::listCorpora(Catalogue& catalogue) const {
    for (const fs::path& folder : entriesOf(folder_ / corporaFolder)) {
        if (!isThere(folder / corpusEntryFile)) {
            continue;
        }
        noteProblems(catalogue, [&] {
            CorpusEntry entry = stored::readCorpusEntry(folder / corpusEntryFile);
            entry.id = folder.filename().string();
            entry.file = folder / transcriptsFile;
            catalogue.corpora.push_back(std::move(entry));
        });
    }
}

void Workspace::listRuns(Catalogue& catalogue) const {
    std::set<std::string> names;
    for (const fs::path& plan : entriesOf(folder_ / plansFolder)) {
        if (plan.extension() == ".json") {
            names.insert(plan.stem().string());
        }
    }
    for (const fs::path& run : entriesOf(folder_ / runsFolder)) {
        if (RunFolder(run).exists()) {
            names.insert(run.filename().string());
        }
    }
    for (const std::string& name : names) {
        noteProblems(catalogue, [&] {
            RunEntry run{.id = idOf(runFolder(name)), .name = name, .folder = runFolder(name)};
            run.hasWorker = hasWorker(run.id);
            if (isThere(planFile(name))) {
                const RunPlan plan = stored::readPlan(planFile(name));
                run.settings = plan.settings;
                run.trainCorpus = plan.trainCorpus;
                run.devCorpus = plan.devCorpus;
            }
            readRecord(run);
            catalogue.runs.push_back(std::move(run));
        });
    }
}

void Workspace::listStudies(Catalogue& catalogue) const {
    const StageStore store = studies().store();
    for (const std::string& name : studies().names()) {
        noteProblems(catalogue, [&] {
            StudyEntry study{readStudyReport(store, studies().read(name)), hasWorker(StudyShelf::idOf(name))};
            const StudyPlan& plan = study.report.plan;
            const std::string testCorpus = testCorpusId(plan);
            if (catalogue.corpus(testCorpus) == nullptr && isThere(store.data(plan.data.test))) {
                catalogue.corpora.push_back({.id = testCorpus,
                                             .name = concat(name, ", ", plan.data.reportedSplit, " data"),
                                             .file = store.data(plan.data.test),
                                             .format = "native"});
            }
            for (const StagePlan& stage : plan.stages) {
                RunEntry run{.id = stageRunId(stage.key),
                             .name = concat(name, ": ", stage.name),
                             .folder = store.run(stage.key),
                             .study = name,
                             .devCorpus = testCorpus};
                if (!run.folder.exists()) {
                    noteAgreement(catalogue, run.folder, stage.settings);
                } else if (catalogue.run(run.id) == nullptr) {
                    noteProblems(catalogue, [&] {
                        readRecord(run);
                        catalogue.runs.push_back(std::move(run));
                    });
                }
            }
            catalogue.studies.push_back(std::move(study));
        });
    }
}

std::uint64_t Workspace::changeStamp() const {
    std::uint64_t stamp = 0;
    // Files come and go during the walk. One that ends early gives another stamp, which costs only a re-read.
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(folder_, failure); !failure && entry != fs::end(entry);
         entry.increment(failure)) {
        const fs::path& path = entry->path();
        std::error_code ignored;
        if (entry.depth() == 0) {
            const std::array<std::string, 7> ours{corporaFolder, namesFolder, plansFolder, runsFolder,
                                                  workersFolder, "studies",   "stages"};
            if (std::ranges::count(ours, path.filename().string()) == 0) {
                entry.disable_recursion_pending();
            }
        } else if (path.extension() == ".json") {
            stamp += std::hash<std::string>()(concat(
                path.string(), entry->last_write_time(ignored).time_since_epoch().count(), entry->file_size(ignored)));
        } else if (path.filename() == "lock" && isLocked(path)) {
            stamp += std::hash<std::string>()(path.string());
        }
    }
    return stamp;
}

} // namespace statelens
