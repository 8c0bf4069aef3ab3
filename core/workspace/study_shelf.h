#pragma once

#include "studies/run_study.h"
#include "studies/study_report.h"

namespace statelens {

/// The part of a workspace that holds its studies:
///
///     studies/NAME/study.json, slurm/
///     stages/KEY/
///     data/HASH.jsonl
class StudyShelf {
public:
    explicit StudyShelf(std::filesystem::path workspace) : workspace_(std::move(workspace)) {}

    static std::string idOf(const std::string& name) { return "studies/" + name; }
    /// Empty for the id of anything else.
    static std::string nameOf(const std::string& id);

    StageStore store() const { return {workspace_ / "stages", workspace_ / "data"}; }
    std::filesystem::path slurmFolder(const std::string& name) const { return workspace_ / idOf(name) / "slurm"; }
    /// It removes spare weights after each stage.
    StageRunner runner(const std::string& device) const;

    /// Expands the spec and checks it against the data and the model. It writes nothing into the workspace.
    StudyPlan plan(const StudySpec& spec, const StudyData& data, const Task& task = {}) const;
    /// Stores the study in place of any of its name. The stages of that one stay, for whichever study has them.
    StudyPlan add(const StudySpec& spec, const StudyData& data, const Task& task = {}) const;
    /// Agrees to the servers that its stages ask. Adding a study does that too, since its spec has named them.
    void allowServers(const StudyPlan& plan) const;
    /// A stored study as it would be run now: with its data checked, and wanting the present judge's figures. It throws
    /// if the data has changed.
    StudyPlan updated(const std::string& name) const;
    /// Stores that, before the study is run again.
    StudyPlan update(const std::string& name) const;

    /// With the stages and data that no other study has.
    void remove(const std::string& name) const;

    std::vector<std::string> names() const;
    bool has(const std::string& name) const;
    StudyPlan read(const std::string& name) const;
    StudyData readData(const StudyPlan& plan) const;

private:
    /// What the study trains and reports on.
    StudyData dataFor(const StudySpec& spec, StudyData data) const;
    StudyPlan planOn(const StudySpec& spec, const StudyData& data, const Task& task) const;
    std::filesystem::path planFile(const std::string& name) const { return workspace_ / idOf(name) / "study.json"; }

    std::filesystem::path workspace_;
};

/// A run's or a study's name is also its folder's. Throws a UsageError if it cannot be.
void checkFolderName(const std::string& name);

} // namespace statelens
