#include "runners/ssh/far_side.h"

#include "doctor/machine.h"
#include "runners/detached.h"
#include "runners/runner.h"
#include "runners/ssh/channel.h"
#include "runners/ssh/run_files.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/process.h"

#include <unistd.h>

#include <set>

namespace statelens {
namespace fs = std::filesystem;
namespace {

Json describeWeights(const RunFolder& run) {
    std::uint64_t bytes = 0;
    const FileSizes files = run.modelSaved() ? filesBelow(run.model()) : FileSizes();
    for (const auto& [name, size] : files) {
        bytes += size;
    }
    return {{"files", files},
            {"bytes", bytes},
            {"stamp", files.empty() ? "" : concat(stampOf(run.model()))},
            {"finished", run.isFinished()},
            {"checkpoint", checkpointStep(run)}};
}

/// A request is {"do": NAME, ...}. Its answer is one message, which progress and notices may precede.
class FarSide {
public:
    FarSide(fs::path root, Channel& channel) : root_(std::move(root)), channel_(channel) {}

    void answer(const Json& request, const Task& task) {
        const std::string action = request.at("do");
        if (action == "get") {
            sendFile(request);
        } else {
            channel_.send(perform(action, request, task));
        }
    }

private:
    Json perform(const std::string& action, const Json& request, const Task& task) {
        if (action == "put") {
            receiveFile(request);
        } else if (action == "remove") {
            removeAll(pathIn(request));
        } else if (action == "list") {
            return {{"files", filesBelow(pathIn(request))}};
        } else if (action == "weights") {
            return describeWeights(RunFolder(pathIn(request)));
        } else if (action == "submit") {
            return {{"message", makeRunner(launchFromJson(request.at("launch")))->submit(workIn(request), task)}};
        } else if (action == "poll") {
            return poll(request, task);
        } else if (action == "cancel") {
            runnerOf(workIn(request))->cancel(workIn(request), task);
        } else if (action == "describe") {
            return describe(task);
        } else if (action == "doctor") {
            return runDoctor(request, task);
        } else {
            throw Error(concat("there is no request \"", action, '"'));
        }
        return Json::object();
    }

    fs::path pathIn(const Json& request) const {
        const std::string path = request.at("path");
        if (!staysBelow(path)) {
            throw Error(concat('"', path, "\" is outside StateLens's folder"));
        }
        return root_ / path;
    }

    /// The path is a workspace if a study is named, and otherwise a run folder.
    Work workIn(const Json& request) const {
        if (request.contains("study")) {
            return Work::withId(Workspace(pathIn(request)), StudyShelf::idOf(request.at("study")));
        }
        return Work(RunFolder(pathIn(request)));
    }

    void receiveFile(const Json& request) {
        // The bytes come whatever happens here, so they are all read before a failure is told.
        std::optional<AtomicFile> output;
        std::exception_ptr failure;
        const auto attempt = [&](const std::function<void()>& step) {
            try {
                if (!failure) {
                    step();
                }
            } catch (const Error&) {
                failure = std::current_exception();
            }
        };
        attempt([&] { output.emplace(pathIn(request)); });
        channel_.read(request.at("size"), [&](std::string_view bytes) { attempt([&] { output->write(bytes); }); });
        if (failure) {
            std::rethrow_exception(failure);
        }
        output->commit();
    }

    /// If the asker has the file's start already, which it proves by a hash, it gets only the rest.
    void sendFile(const Json& request) {
        const fs::path file = pathIn(request);
        std::uint64_t offset = request.value("known", std::uint64_t{0});
        if (offset > 0 && request.at("hash") != sha256(MappedFile(file).bytes().substr(0, offset))) {
            offset = 0;
        }
        channel_.sendFile({{"offset", offset}}, file, offset);
    }

    Json poll(const Json& request, const Task& task) {
        const Work work = workIn(request);
        // The files are listed after the status is taken, so that they hold all that it tells of.
        Json reply{{"status", toJson(runners_.of(work).poll(work, task), work)},
                   {"files", Json::object()},
                   {"weights", Json::object()}};
        const std::set<std::string> complete = request.at("complete");
        for (const WorkItem& item : work.items()) {
            reply["weights"][item.key] = describeWeights(item.run);
            reply["weights"][item.key].erase("files");
            if (!complete.contains(item.key)) {
                reply["files"][item.key] = resultFilesIn(item.folder);
            }
        }
        return reply;
    }

    Json describe(const Task& task) const {
        std::vector<std::string> has{describeVersions(), describeSystem().front()};
        std::vector<std::string> lacks = gpuFaults();
        for (const DeviceInfo& device : availableDevices()) {
            has.push_back(concat(device.name, ": ", device.description, ", ", formatBytes(device.totalMemory)));
        }
        if (lacks.empty() && !whyNoGpu().empty()) {
            lacks.push_back(concat("A GPU of its own: ", whyNoGpu()));
        }
        const ProcessResult slurm = runProcess({"sbatch", "--version"}, task.stop);
        if (!slurm.succeeded()) {
            lacks.emplace_back("Slurm: there is no sbatch on its PATH");
        } else {
            has.emplace_back(trim(slurm.output));
            if (const std::string cause = whyNoCudaLibraries(); !cause.empty()) {
                lacks.push_back("CUDA for Slurm's nodes: " + cause);
            }
        }
        has.push_back(concat(formatBytes(fs::space(root_).available), " free in its remote folder"));
        return {{"has", has}, {"lacks", lacks}};
    }

    Json runDoctor(const Json& request, const Task& task) const {
        std::vector<std::string> command{commandLineProgram(), "doctor", "--full", "--report", root_ / "doctor.txt"};
        if (const std::string device = request.at("device"); !device.empty()) {
            command.push_back("--device=" + device);
        }
        const ProcessResult result = runProcess(command, task.stop, [&](const std::string& output) {
            task.advance({.activity = "Checking", .detail = std::string(trim(split(trim(output), "\n").back()))});
        });
        return {{"passed", result.succeeded()}, {"output", result.output.empty() ? result.errors : result.output}};
    }

    fs::path root_;
    Channel& channel_;
    RunnerPool runners_;
};

} // namespace

void serveConnection(const fs::path& root, const Task& task) {
    createFolders(root);
    Channel channel(STDIN_FILENO, STDOUT_FILENO);
    channel.limitWaiting(task.stop, std::chrono::seconds(0));
    FarSide farSide(fs::canonical(root), channel);
    const Task relayed{task.stop,
                       [&](const Progress& progress) {
                           channel.send({{"activity", progress.activity},
                                         {"done", progress.done},
                                         {"total", progress.total},
                                         {"detail", progress.detail}});
                       },
                       [&](const std::string& notice) {
                           channel.send({{"notice", notice}});
                       }};
    try {
        channel.write(concat("\n", farSideGreeting, "\n"));
        channel.send({{"root", fs::canonical(root).string()}});
        while (true) {
            const Json request = channel.receive();
            try {
                farSide.answer(request, relayed);
            } catch (const ConnectionLost&) {
                throw;
            } catch (const std::exception& failure) {
                channel.send({{"error", failure.what()}});
            }
        }
    } catch (const ConnectionLost&) {
        // That is how every connection ends.
    }
}

} // namespace statelens
