#include "workspace/study_shelf.h"

#include "answers/served/server.h"
#include "evaluation/evaluate.h"
#include "hub/model_hub.h"
#include "studies/expand_study.h"
#include "studies/plan_checks.h"
#include "support/files.h"

#include <algorithm>
#include <set>

namespace statelens {

namespace fs = std::filesystem;

namespace {

/// False for a plan that cannot be read, since a new one is about to replace it.
bool trainsOn(const fs::path& planFile, const Corpus& corpus) {
    try {
        return readStudyPlan(planFile).data.train == StageStore::hashOf(corpus);
    } catch (const FileError&) {
        return false;
    }
}

} // namespace

void checkFolderName(const std::string& name) {
    constexpr std::size_t maxNameBytes = 80;
    const auto isForbidden = [](unsigned char letter) { return letter == '/' || letter < ' '; };
    if (name.empty() || name.starts_with('.') || std::ranges::any_of(name, isForbidden)) {
        throw UsageError("a name is also a folder's, so it cannot be empty, hold a slash or start with a dot");
    }
    if (name.size() > maxNameBytes) {
        throw UsageError(concat("a name is limited to ", maxNameBytes, " bytes"));
    }
}

std::string StudyShelf::nameOf(const std::string& id) {
    return id.starts_with(idOf("")) ? id.substr(idOf("").size()) : "";
}

StageRunner StudyShelf::runner(const std::string& device) const {
    const auto prune = [shelf = *this] {
        std::vector<StudyPlan> plans;
        try {
            std::ranges::transform(shelf.names(), std::back_inserter(plans),
                                   [&](const std::string& name) { return shelf.read(name); });
        } catch (const FileError&) {
            return; // A study that cannot be read may want any of the weights.
        }
        if (std::ranges::any_of(plans, [](const StudyPlan& plan) {
                return !std::ranges::all_of(plan.stages, &StagePlan::keepsWeights);
            })) {
            shelf.store().prune(plans);
        }
    };
    return {store(), device, locateWholeModel, prune};
}

StudyData StudyShelf::dataFor(const StudySpec& spec, StudyData data) const {
    checkFolderName(spec.name);
    data.test = limitedTo(data.test, spec.testExamples);
    // A study that drew its own test split and is now given a test file keeps its training data, and so its stages.
    if (data.trainBesideDrawnTest && has(spec.name) && trainsOn(planFile(spec.name), *data.trainBesideDrawnTest)) {
        const std::size_t unused = data.train.transcripts.size() - data.trainBesideDrawnTest->transcripts.size();
        data.train = std::move(*data.trainBesideDrawnTest);
        addWarning(
            data.warnings,
            {"unused_transcripts", unused,
             concat(unused, " transcripts are not used: they were this study's test split before it had a test file."),
             "Run it under another name to train on them too."});
    }
    return data;
}

StudyPlan StudyShelf::planOn(const StudySpec& spec, const StudyData& data, const Task& task) const {
    DataFacts facts = data.facts();
    facts.hasNontrivialCases =
        spec.diagnose && obstacleToMeasuring(metric_name::nontrivialAccuracy, data.test, facts.mainLayer).empty();
    const StudyFiles files{StageStore::hashOf(data.train), StageStore::hashOf(data.dev), StageStore::hashOf(data.test),
                           data.reportedSplit};
    const auto hasStage = [this](const std::string& key) { return store().run(key).exists(); };
    StudyPlan plan = expandStudy(spec, facts, files, {locateTokenizer, hasStage, task});
    const auto wouldTrainAgain = [&](const StagePlan& stage) {
        const RunFolder run = store().run(stage.key);
        return run.isFinished() && !run.answersSaved() && !fs::exists(run.remoteWeights()) &&
               std::ranges::count(store().missingMetrics(plan, stage), metric_name::nontrivialAccuracy) > 0;
    };
    // A metric that the user has not asked for is not worth training a finished stage again.
    if (facts.hasNontrivialCases && std::ranges::any_of(plan.stages, wouldTrainAgain)) {
        facts.hasNontrivialCases = false;
        plan = expandStudy(spec, facts, files, {locateTokenizer, hasStage, task});
    }
    requireFeasible(plan, spec, data, task);
    wantCurrentVersions(plan, data.test);
    Warnings warnings = leaksIn(data.train, data.dev, data.test);
    for (const Warnings& more : {data.warnings, plan.warnings, designWarnings(plan, spec)}) {
        addWarnings(warnings, more);
    }
    plan.warnings = std::move(warnings);
    return plan;
}

StudyPlan StudyShelf::plan(const StudySpec& spec, const StudyData& data, const Task& task) const {
    return planOn(spec, dataFor(spec, data), task);
}

StudyPlan StudyShelf::add(const StudySpec& spec, const StudyData& data, const Task& task) const {
    const StudyData used = dataFor(spec, data);
    StudyPlan planned = planOn(spec, used, task);
    store().addData(used);
    allowServers(planned);
    writeStudyPlan(planFile(spec.name), planned);
    return planned;
}

void StudyShelf::allowServers(const StudyPlan& plan) const {
    for (const StagePlan& stage : plan.stages) {
        agreeToServer(store().run(stage.key), stage.settings);
    }
}

StudyPlan StudyShelf::updated(const std::string& name) const {
    StudyPlan plan = read(name);
    store().requireIntact(plan.data.train);
    store().requireIntact(plan.data.dev);
    wantCurrentVersions(plan, store().readData(plan.data.test));
    return store().withCheckedData(std::move(plan));
}

StudyPlan StudyShelf::update(const std::string& name) const {
    StudyPlan plan = updated(name);
    if (const StudyPlan before = read(name); !before.isDataChecked || before.versions != plan.versions) {
        writeStudyPlan(planFile(name), plan);
    }
    return plan;
}

void StudyShelf::remove(const std::string& name) const {
    const auto pathsOf = [this](const std::string& study) {
        const StudyPlan plan = read(study);
        std::set paths{store().data(plan.data.train), store().data(plan.data.dev), store().data(plan.data.test)};
        for (const StagePlan& stage : plan.stages) {
            paths.insert(store().folder(stage.key));
        }
        return paths;
    };
    std::set<fs::path> own = pathsOf(name);
    for (const std::string& other : names()) {
        for (const fs::path& shared : other == name ? std::set<fs::path>() : pathsOf(other)) {
            own.erase(shared);
        }
    }
    removeAll(planFile(name).parent_path());
    std::ranges::for_each(own, removeAll);
}

std::vector<std::string> StudyShelf::names() const {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(workspace_ / idOf(""), ignored)) {
        if (has(entry.path().filename().string())) {
            names.push_back(entry.path().filename().string());
        }
    }
    std::ranges::sort(names);
    return names;
}

bool StudyShelf::has(const std::string& name) const {
    std::error_code ignored;
    return !contains(name, "/") && fs::exists(planFile(name), ignored);
}

StudyPlan StudyShelf::read(const std::string& name) const {
    StudyPlan plan = readStudyPlan(planFile(name));
    plan.name = name; // The folder may have been renamed.
    return plan;
}

StudyData StudyShelf::readData(const StudyPlan& plan) const {
    const auto read = [&](const std::string& hash) { return store().readData(hash); };
    return {read(plan.data.train), read(plan.data.dev), read(plan.data.test), plan.data.reportedSplit};
}

} // namespace statelens
