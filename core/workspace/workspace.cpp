#include "workspace/workspace.h"

#include "answers/served/server.h"
#include "formats/formats.h"
#include "support/files.h"
#include "support/hash.h"
#include "workspace/layout.h"
#include "workspace/stored_files.h"

#include <algorithm>

namespace statelens {
namespace fs = std::filesystem;
using namespace layout;
namespace {

constexpr std::size_t longestIdStart = 40;

/// Absolute, and without a final slash, so that it has a file name.
fs::path normalised(const fs::path& path) {
    const fs::path normal = fs::absolute(path.empty() ? "." : path).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

std::string portableName(std::string name) {
    name.resize(std::min(name.size(), longestIdStart));
    std::ranges::replace_if(
        name, [](char letter) { return !std::isalnum(letter, std::locale::classic()); }, '-');
    return name;
}

/// A run names its data and its parent by whole paths. One that is gone is looked for in the workspace, which may have
/// moved; training checks by fingerprint that it is the same.
TrainingRequest relocated(TrainingRequest request, const fs::path& workspace) {
    const auto find = [&](const fs::path& path) {
        for (fs::path former = path; path.is_absolute() && !isThere(path) && former.has_relative_path();) {
            former = former.parent_path();
            if (fs::path moved = workspace / path.lexically_relative(former); isThere(moved)) {
                return moved;
            }
        }
        return path;
    };
    request.train = find(request.train);
    request.dev = find(request.dev);
    request.settings.model = find(request.settings.model);
    return request;
}

} // namespace

Workspace::Workspace(const fs::path& folder) : folder_(normalised(folder)) {}

fs::path Workspace::workerFolder(const std::string& id) const {
    return folder_ / workersFolder / sha256(id).substr(0, 16);
}

bool Workspace::hasWorker(const std::string& id) const {
    return isLocked(workerFolder(id) / "lock");
}

fs::path Workspace::corpusFolder(const std::string& id) const {
    return folder_ / corporaFolder / id;
}

fs::path Workspace::planFile(const std::string& name) const {
    return folder_ / plansFolder / (name + ".json");
}

fs::path Workspace::labelFile(const std::string& runId) const {
    return folder_ / namesFolder / (sha256(runId).substr(0, 16) + ".json");
}

AnnotationLog Workspace::annotations(const std::string& corpusId) const {
    return AnnotationLog(folder_ / "annotations" / (corpusId + ".jsonl"));
}

RunFolder Workspace::runFolder(const std::string& name) const {
    return RunFolder(folder_ / runsFolder / name);
}

bool Workspace::hasRun(const std::string& name) const {
    return isThere(planFile(name)) || isThere(runFolder(name).path());
}

std::string Workspace::idOf(const RunFolder& run) const {
    return run.path().lexically_relative(folder_).string();
}

void Workspace::keepWorld(const World& world, const WorldFiles& files) const {
    writeWorldFiles(folder_ / "worlds" / world.fingerprint(), files);
}

WorldFiles Workspace::filesOf(const World& world) const {
    const fs::path copy = folder_ / "worlds" / world.fingerprint();
    return isWorldPath(copy) ? readWorldFiles(copy) : *world.files();
}

CorpusEntry Workspace::importCorpus(const fs::path& source, const Task& task, const ReadOptions& options) const {
    return adoptCorpus(readCorpus(source, task, options), source, task);
}

CorpusEntry Workspace::adoptCorpus(Corpus corpus, const fs::path& source, const Task& task) const {
    std::map<std::string, Corpus> byDomain;
    for (Transcript& transcript : corpus.transcripts) {
        Corpus& part = byDomain.try_emplace(transcript.domain, Corpus{corpus.format}).first->second;
        part.transcripts.push_back(std::move(transcript));
    }
    std::vector<CorpusEntry> entries;
    for (auto& [domain, part] : byDomain) {
        throwIfStopped(task.stop);
        part.warnings = corpus.warnings;
        const std::string name = normalised(source).filename().string();
        entries.push_back(addCorpus(part, byDomain.size() > 1 ? concat(name, ", ", domain) : name, normalised(source)));
    }
    return entries.front();
}

CorpusEntry Workspace::addCorpus(const Corpus& corpus, const std::string& name, const fs::path& source) const {
    const std::string text = toNativeText(corpus.transcripts);
    CorpusEntry entry{.name = name,
                      .source = source,
                      .format = corpus.format,
                      .fingerprint = sha256(text),
                      .warnings = corpus.warnings,
                      .sourceStamp = stampOf(source)};

    Catalogue present;
    listCorpora(present);
    const auto same = std::ranges::find(present.corpora, entry.fingerprint, &CorpusEntry::fingerprint);
    if (same != present.corpora.end()) {
        // Writing it again mends a copy that was damaged or deleted.
        writeFileAtomically(same->file, text);
        if (same->source == source) {
            same->sourceStamp = entry.sourceStamp;
            stored::write(corpusFolder(same->id) / corpusEntryFile, *same);
        }
        return *same;
    }
    for (int number = 2; std::ranges::count(present.corpora, entry.name, &CorpusEntry::name) > 0; ++number) {
        entry.name = concat(name, " (", number, ")");
    }
    entry.id = concat(portableName(name), '-', entry.fingerprint.substr(0, 8));
    entry.file = corpusFolder(entry.id) / transcriptsFile;
    requireReplaceable(corpusFolder(entry.id) / corpusEntryFile, stored::version);
    // The entry comes last, so that a corpus is listed only when it is whole.
    writeFileAtomically(entry.file, text);
    stored::write(corpusFolder(entry.id) / corpusEntryFile, entry);
    return entry;
}

void Workspace::removeCorpus(const std::string& id) const {
    const Catalogue present = catalogue();
    const CorpusEntry* corpus = present.corpus(id);
    if (corpus == nullptr || corpus->fingerprint.empty()) {
        throw Error(concat("the workspace has no imported corpus \"", id, '"'));
    }
    for (const RunEntry& run : present.runs) {
        if (run.study.empty() && !run.hasStatus(RunStatus::Finished)) {
            const TrainingRequest request = trainingRequest(run.id);
            if (request.train == corpus->file || request.dev == corpus->file) {
                throw Error(concat(corpus->name, " is needed by the unfinished run ", run.name));
            }
        }
    }
    removeAll(corpusFolder(id) / corpusEntryFile);
    removeAll(corpusFolder(id));
}

std::string Workspace::planRun(RunPlan plan) const {
    validate(plan.settings);
    if (!isThere(corpusFolder(plan.trainCorpus) / corpusEntryFile) ||
        !isThere(corpusFolder(plan.devCorpus) / corpusEntryFile)) {
        throw UsageError("choose the transcripts to train on; open some first if there are none");
    }
    plan.name = std::string(trim(plan.name));
    for (int number = 1; plan.name.empty(); ++number) {
        if (std::string name = concat(plan.settings.method, '-', number); !hasRun(name)) {
            plan.name = std::move(name);
        }
    }
    checkFolderName(plan.name);
    if (hasRun(plan.name)) {
        throw UsageError(concat("there is already a run called \"", plan.name, '"'));
    }
    // Whoever plans a run has just named its server.
    agreeToServer(runFolder(plan.name), plan.settings);
    stored::write(planFile(plan.name), plan);
    return idOf(runFolder(plan.name));
}

bool Workspace::hasPlan(const std::string& runId) const {
    return isThere(planFile(fs::path(runId).filename()));
}

TrainingRequest Workspace::trainingRequest(const std::string& runId) const {
    const std::string name = fs::path(runId).filename().string();
    if (!isThere(planFile(name))) {
        return relocated(requestOf(runFolder(name)), folder_);
    }
    // The plan names corpora by id, so it still holds after the workspace has moved.
    const RunPlan plan = stored::readPlan(planFile(name));
    Warnings warnings;
    for (const std::string& id : {plan.trainCorpus, plan.devCorpus}) {
        if (const fs::path entry = corpusFolder(id) / corpusEntryFile; isThere(entry)) {
            addWarnings(warnings, stored::readCorpusEntry(entry).warnings);
        }
    }
    return relocated({.train = corpusFolder(plan.trainCorpus) / transcriptsFile,
                      .dev = corpusFolder(plan.devCorpus) / transcriptsFile,
                      .out = runFolder(name).path(),
                      .settings = plan.settings,
                      .warnings = warnings},
                     folder_);
}

void Workspace::removeRun(const std::string& id) const {
    const Catalogue present = catalogue();
    const RunEntry* run = present.run(id);
    if (run == nullptr || !run->study.empty()) {
        throw Error(concat("the workspace has no run \"", id, "\" outside a study"));
    }
    if (run->hasStatus(RunStatus::Running)) {
        throw Error(run->name + " is training; stop it first");
    }
    for (const RunEntry& other : present.runs) {
        if (other.settings.model != run->folder.path().string()) {
            continue;
        }
        if (!other.hasStatus(RunStatus::Finished)) {
            throw Error(concat(run->name, " is the start of the unfinished run ", other.name));
        }
        if (methodNamed(other.settings.method).kind == MethodKind::Prompted) {
            throw Error(concat(run->name, " holds the weights that ", other.name, " prompts; delete that first"));
        }
    }
    removeAll(run->folder.path());
    removeAll(planFile(run->folder.path().filename().string()));
    removeAll(labelFile(id));
}

void Workspace::renameRun(const std::string& id, const std::string& name) const {
    trim(name).empty() ? removeAll(labelFile(id)) : stored::writeLabel(labelFile(id), simplified(name));
}

void Workspace::removeStudy(const std::string& name) const {
    const StudyPlan plan = studies().read(name);
    const auto statuses = studies().store().statuses(plan);
    if (hasWorker(StudyShelf::idOf(name)) ||
        std::ranges::count(statuses, StageState::Running, &StageStatus::state) > 0) {
        throw Error(name + " is being worked on; stop it first");
    }
    for (const RunEntry& run : catalogue().runs) {
        for (const StagePlan& stage : plan.stages) {
            if (run.study.empty() && !run.hasStatus(RunStatus::Finished) &&
                run.settings.model == studies().store().run(stage.key).path()) {
                throw Error(concat(name, " holds the start of the unfinished run ", run.name));
            }
        }
    }
    studies().remove(name);
}

fs::path Workspace::surveyFile(const RunEntry& run, const std::string& corpusId, const std::string& split) {
    // While a run trains, its record does not say which step's weights are saved.
    const std::string weights = run.hasStatus(RunStatus::Running)
                                    ? concat("saved-", run.answersSaved.value().time_since_epoch().count())
                                    : concat("step-", run.record.value().bestStep);
    return run.folder.path() / "surveys" / concat(corpusId, "-", sha256(split).substr(0, 8), "-", weights, ".json");
}

fs::path Workspace::evaluationFile(const RunFolder& run, const RunRecord& record, const std::string& corpusId,
                                   bool isLoose) {
    return run.path() / "evaluations" /
           concat(corpusId, "-step-", record.bestStep, isLoose && !record.matchesLoosely ? "-loose" : "", ".json");
}

WindowState Workspace::readWindowState() const {
    return isThere(folder_ / windowFile) ? stored::readWindowState(folder_ / windowFile) : WindowState();
}

void Workspace::writeWindowState(const WindowState& state) const {
    stored::write(folder_ / windowFile, state);
}

} // namespace statelens
