#include "workspace/study_shelf.h"

#include "studies/expand_study.h"
#include "support/files.h"
#include "workspace/model_hub.h"

#include <algorithm>
#include <set>

namespace statelens {

namespace fs = std::filesystem;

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

StudyPlan StudyShelf::plan(const StudySpec& spec, const StudyData& data) const {
    checkFolderName(spec.name);
    return expandStudy(spec, data.facts(), store().addData(data, spec.testExamples, false));
}

StudyPlan StudyShelf::add(const StudySpec& spec, const StudyData& data) const {
    StudyPlan planned = plan(spec, data);
    store().addData(data, spec.testExamples, true);
    writeStudyPlan(planFile(spec.name), planned);
    return planned;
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
    const auto read = [&](const std::string& hash) { return readCorpus(store().data(hash)); };
    return {read(plan.data.train), read(plan.data.dev), read(plan.data.test), plan.data.reportedSplit};
}

} // namespace statelens
