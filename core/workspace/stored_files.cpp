#include "workspace/stored_files.h"

namespace statelens::stored {
namespace fs = std::filesystem;
namespace {

Json planToJson(const RunPlan& plan) {
    return {
        {"name", plan.name}, {"train", plan.trainCorpus}, {"dev", plan.devCorpus}, {"settings", toJson(plan.settings)}};
}

RunPlan planFromJson(const Json& json, const fs::path& file) {
    try {
        return {json.at("name"), json.at("train"), json.at("dev"), settingsFromJson(json.at("settings"))};
    } catch (const UsageError& failure) {
        throw FileError(file, failure.what());
    }
}

} // namespace

CorpusEntry readCorpusEntry(const fs::path& file) {
    CorpusEntry entry;
    readVersionedFile(file, version, [&](const Json& json) {
        entry = {.name = json.at("name"),
                 .source = json.at("source").get<std::string>(),
                 .format = json.at("format"),
                 .fingerprint = json.at("fingerprint"),
                 .warnings = warningsIn(json),
                 .sourceStamp = json.at("source-stamp")};
    });
    return entry;
}

void write(const fs::path& file, const CorpusEntry& entry) {
    writeVersionedFile(file, version,
                       {{"name", entry.name},
                        {"source", entry.source.string()},
                        {"format", entry.format},
                        {"fingerprint", entry.fingerprint},
                        {"warnings", toJson(entry.warnings)},
                        {"source-stamp", entry.sourceStamp}});
}

RunPlan readPlan(const fs::path& file) {
    RunPlan plan;
    readVersionedFile(file, version, [&](const Json& json) { plan = planFromJson(json, file); });
    return plan;
}

void write(const fs::path& file, const RunPlan& plan) {
    writeVersionedFile(file, version, planToJson(plan));
}

std::string readLabel(const fs::path& file) {
    std::string label;
    readVersionedFile(file, version, [&](const Json& json) { label = json.at("name"); });
    return label;
}

void writeLabel(const fs::path& file, const std::string& label) {
    writeVersionedFile(file, version, {{"name", label}});
}

WindowState readWindowState(const fs::path& file) {
    WindowState state;
    readVersionedFile(file, version, [&](const Json& json) {
        state = {.selection = {json.at("corpus"), json.at("transcript"), json.at("step"), json.at("entity"),
                               json.at("run"), json.value("study", ""), json.value("split", ""),
                               json.value("shown-runs", std::vector<std::string>())},
                 .page = json.at("page"),
                 .geometry = json.at("geometry"),
                 .activeJobs = json.at("active-jobs"),
                 .owner = json.at("owner"),
                 .layout = json.value("layout", Json::object()),
                 .runColours = json.value("run-colours", Json::object())};
        if (json.contains("draft")) {
            state.draft = planFromJson(json.at("draft"), file);
        }
    });
    return state;
}

void write(const fs::path& file, const WindowState& state) {
    const Selection& selection = state.selection;
    Json json{{"corpus", selection.corpus},
              {"transcript", selection.transcript},
              {"step", selection.step},
              {"entity", selection.entity},
              {"run", selection.run},
              {"study", selection.study},
              {"split", selection.split},
              {"shown-runs", selection.shownRuns},
              {"layout", state.layout},
              {"run-colours", state.runColours},
              {"page", state.page},
              {"geometry", state.geometry},
              {"active-jobs", state.activeJobs},
              {"owner", state.owner}};
    if (state.draft) {
        json["draft"] = planToJson(*state.draft);
    }
    writeVersionedFile(file, version, json);
}

} // namespace statelens::stored
