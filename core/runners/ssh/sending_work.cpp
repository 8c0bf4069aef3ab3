// The half of RemoteWork that sends.

#include "runners/runner.h"
#include "runners/ssh/remote_work.h"
#include "runners/ssh/run_files.h"
#include "support/files.h"
#include "support/hash.h"

namespace statelens {
namespace fs = std::filesystem;
namespace {

/// Of a model folder, what StateLens reads. Published ones often hold the same weights in other formats too.
FileSizes modelFilesIn(const fs::path& folder) {
    FileSizes files = filesBelow(folder);
    std::erase_if(files, [](const auto& file) {
        const fs::path path = file.first;
        const std::set<fs::path> extensions{".json", ".txt", ".model", ".safetensors"};
        return path.has_parent_path() || !extensions.contains(path.extension());
    });
    return files;
}

} // namespace

fs::path RemoteWork::folderThere() const {
    return fs::path(work_.isStudy() ? "workspaces" : "runs") / launch_.nameOnHost;
}

fs::path RemoteWork::pathThere(const fs::path& here) const {
    const fs::path base = work_.isStudy() ? work_.workspace().folder() : work_.run().path();
    return (folderThere() / here.lexically_relative(base)).lexically_normal();
}

Json RemoteWork::request(const char* action) const {
    Json json{{"do", action}, {"path", folderThere().string()}};
    if (work_.isStudy()) {
        json["study"] = work_.plan().name;
    }
    return json;
}

Json RemoteWork::pollThere(const std::set<std::string>& complete) const {
    Json poll = request("poll");
    poll["complete"] = complete;
    return connection_.ask(poll, task_);
}

bool RemoteWork::isAhead(const RunFolder& run, const Json& there) {
    return there.at("finished") == false &&
           (run.isFinished() || checkpointStep(run) > there.at("checkpoint").get<std::int64_t>());
}

void RemoteWork::send() const {
    Warnings warnings;
    const std::map<std::string, RunInputs> inputs = sendInputs(warnings);
    sendDefinition(inputs, warnings);

    const std::vector<WorkItem> items = work_.items();
    const Json before = pollThere({});
    const WorkStatus status = statusFromJson(before.at("status"), work_);
    for (std::size_t index = 0; index < items.size(); ++index) {
        const WorkItem& item = items[index];
        if (status.items[index].state == StageState::Running || isLocked(item.run.lock())) {
            continue;
        }
        if (isAhead(item.run, before.at("weights").at(item.key))) {
            sendRun(item, inputs.at(item.key));
        } else if (item.run.isFinished()) {
            sendMissingResults(item, before.at("files").at(item.key));
        }
    }
    // The host's own account of its stages now tells which finished ones it needs the weights of.
    const Json after = pollThere({});
    const WorkStatus needs = statusFromJson(after.at("status"), work_);
    for (std::size_t index = 0; index < items.size(); ++index) {
        const WorkItem& item = items[index];
        const StageState state = needs.items[index].state;
        if (!item.run.isFinished() || state == StageState::Done || state == StageState::Running ||
            after.at("weights").at(item.key).at("bytes") > 0) {
            continue;
        }
        if (const auto remote = readRemoteWeights(item.run); remote && !isOnThisHost(*remote, item.run)) {
            fetchOrWarn({item.run}, task_);
        }
        sendWeights(item.run);
    }
}

bool RemoteWork::isOnThisHost(const RemoteWeights& weights, const RunFolder& run) const {
    return weights.host.value("name", "") == launch_.host.name &&
           weights.host.value("folder", "") == launch_.host.folder && weights.path == pathThere(run.path());
}

/// Gives each item's inputs as the host names them, and adds what reading them here has found.
std::map<std::string, RunInputs> RemoteWork::sendInputs(Warnings& warnings) const {
    std::map<fs::path, fs::path> data;
    std::map<std::string, std::string> models;
    std::map<std::string, RunInputs> inputs;
    for (const WorkItem& item : work_.items()) {
        for (const fs::path& file : {item.inputs.train, item.inputs.dev}) {
            if (!data.contains(file)) {
                data[file] = sendData(file, warnings);
            }
        }
        const std::string& model = item.inputs.model;
        if (!models.contains(model)) {
            models[model] = item.startsFromItem ? (connection_.root() / pathThere(model)).string() : sendModel(model);
        }
        inputs[item.key] = {data[item.inputs.train], data[item.inputs.dev], models[model]};
    }
    if (work_.isStudy()) {
        sendData(work_.workspace().studies().store().data(work_.plan().data.test), warnings);
    }
    return inputs;
}

fs::path RemoteWork::sendData(const fs::path& file, Warnings& warnings) const {
    // A study's data is native already, and named by its hash. A single run's is read here, where its faults can be
    // told.
    std::string text;
    fs::path there;
    if (work_.isStudy()) {
        there = pathThere(file);
    } else {
        ReadOptions reading = work_.request().reading;
        reading.edition = work_.run().exists() ? work_.run().read().edition : currentEdition;
        const Corpus corpus = readCorpus(file, task_, reading);
        announce(corpus.warnings, task_);
        addWarnings(warnings, corpus.warnings);
        text = toNativeText(corpus.transcripts);
        there = fs::path("data") / (sha256(text).substr(0, 16) + ".jsonl");
    }
    const Json listing = connection_.ask({{"do", "list"}, {"path", there.parent_path().string()}}, task_);
    // A copy that was cut short is sent again.
    if (listing.at("files").value(there.filename().string(), Json()) !=
        (work_.isStudy() ? fs::file_size(file) : text.size())) {
        if (work_.isStudy()) {
            connection_.put(file, there, task_);
        } else {
            connection_.putText(text, there, task_);
        }
    }
    return connection_.root() / there;
}

/// A name on the hub is left for the host to download.
std::string RemoteWork::sendModel(const std::string& model) const {
    if (isTiny(model) || !fs::is_directory(model)) {
        return model;
    }
    FileSizes files;
    if (const RunFolder parent(model); parent.exists()) {
        fetchLatestWeights(parent, task_);
        files["run.json"] = 0;
        if (fs::exists(parent.trainingTexts())) {
            files[parent.trainingTexts().filename()] = 0;
        }
        for (const auto& [name, size] : modelFilesIn(parent.savedModel())) {
            files["model/" + name] = size;
        }
    } else {
        files = modelFilesIn(model);
    }
    std::string contents;
    for (const auto& [name, size] : files) {
        task_.advance({.activity = "Reading the model", .detail = name});
        contents += name + sha256OfFile(fs::path(model) / name);
    }
    const fs::path there = fs::path("models") / sha256(contents).substr(0, 16);
    const Json listing = connection_.ask({{"do", "list"}, {"path", there.string()}}, task_);
    for (const auto& [name, size] : files) {
        if (!listing.at("files").contains(name)) {
            connection_.put(fs::path(model) / name, there / name, task_);
        }
    }
    return connection_.root() / there;
}

void RemoteWork::sendDefinition(const std::map<std::string, RunInputs>& inputs, const Warnings& warnings) const {
    if (work_.isStudy()) {
        StudyPlan plan = work_.plan();
        for (StagePlan& stage : plan.stages) {
            stage.settings.model = stage.parent.empty() ? inputs.at(stage.key).model : stage.settings.model;
        }
        const TemporaryFolder folder;
        writeStudyPlan(folder.path() / "study.json", plan);
        connection_.put(folder.path() / "study.json", pathThere(work_.launchFolder() / "study.json"), task_);
        return;
    }
    const RunInputs& there = inputs.begin()->second;
    TrainingRequest request{there.train, there.dev, {}, work_.request().settings, {}, work_.request().warnings};
    addWarnings(request.warnings, warnings);
    request.settings.model = there.model;
    connection_.putText(toJsonLine(toJson(request)), pathThere(work_.launchFolder() / "request.json"), task_);
}

/// So that the host neither repeats a finished run, nor starts a stopped one from the beginning.
void RemoteWork::sendRun(const WorkItem& item, const RunInputs& inputs) const {
    for (const fs::path& stale : {item.run.model(), item.run.checkpoint(), item.run.earlierCheckpoint()}) {
        connection_.ask({{"do", "remove"}, {"path", pathThere(stale).string()}}, task_);
    }
    // The records go first, since training refuses a folder that holds other files and no run.
    const FileSizes files = resultFilesIn(item.folder);
    Json records = Json::object();
    for (const auto& [name, size] : files) {
        if (fs::path(name).filename() == "run.json") {
            connection_.putText(withInputs(readFile(item.folder / name), inputs), pathThere(item.folder / name), task_);
            records[name] = size;
        }
    }
    sendMissingResults(item, records);
    // The checkpoint goes last, so that a sending which was cut short is made again.
    if (!item.run.isFinished()) {
        sendWeights(item.run);
        sendWeights(item.run.scorer());
        connection_.put(item.run.checkpoint(), pathThere(item.run.checkpoint()), task_);
    }
}

void RemoteWork::sendMissingResults(const WorkItem& item, const Json& listing) const {
    for (const auto& [name, size] : resultFilesIn(item.folder)) {
        if (!listing.contains(name)) {
            connection_.put(item.folder / name, pathThere(item.folder / name), task_);
        }
    }
}

void RemoteWork::sendWeights(const RunFolder& run) const {
    FileSizes files = modelFilesIn(run.model());
    // The configuration marks the folder as whole, so it goes last.
    const fs::path configuration = configurationIn(run.model());
    const bool isWhole = files.erase(configuration.filename()) > 0;
    for (const auto& [name, size] : isWhole ? files : FileSizes()) {
        connection_.put(run.model() / name, pathThere(run.model() / name), task_);
    }
    if (isWhole) {
        connection_.put(configuration, pathThere(configuration), task_);
    }
}

} // namespace statelens
