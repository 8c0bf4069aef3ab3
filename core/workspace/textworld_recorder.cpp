#include "workspace/textworld_recorder.h"

#include "formats/formats.h"
#include "support/files.h"
#include "support/process.h"
#include "workspace/bundled.h"

#include <algorithm>
#include <cstdlib>

namespace statelens {

namespace fs = std::filesystem;

namespace {

const std::string requirement = "textworld==1.8.0";

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// The one that packaging/quickstart makes.
fs::path ownEnvironment() {
    const std::string cache = variable("XDG_CACHE_HOME");
    return (cache.empty() ? fs::path(variable("HOME")) / ".cache" : fs::path(cache)) / "statelens/python";
}

std::string outputOf(const ProcessResult& result, std::string_view what) {
    if (!result.succeeded()) {
        throw Error(concat(what, " failed: ", result.errors));
    }
    return result.output;
}

} // namespace

std::string findTextWorld(const Task& task) {
    const auto hasTextWorld = [&](const std::string& python) {
        const char* check = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('textworld').origin)";
        return runProcess({python, "-c", check}, task.stop).succeeded();
    };
    if (std::string chosen = variable("STATELENS_PYTHON"); !chosen.empty()) {
        if (!hasTextWorld(chosen)) {
            throw Error(concat("STATELENS_PYTHON is ", chosen, ", which is not a Python with the textworld package"));
        }
        return chosen;
    }
    for (std::string python : {(ownEnvironment() / "bin/python").string(), std::string("python3")}) {
        if (hasTextWorld(python)) {
            return python;
        }
    }
    throw TextWorldMissing(concat("Making games needs the Python package ", requirement,
                                  ", which takes about 300 MB. It can be installed into ", ownEnvironment().string(),
                                  "."));
}

Corpus recordTextWorld(const RecordingOptions& options, const Task& task) {
    if (options.lowestLevel > options.highestLevel) {
        throw UsageError("the lowest level is above the highest");
    }
    const std::string python = findTextWorld(task);
    const TemporaryFolder folder;
    const fs::path script = folder.path() / "record_textworld.py";
    writeFileAtomically(script, bundled::recorderScript());
    Progress progress{"Playing TextWorld", 0, options.count};
    task.advance(progress);
    std::size_t counted = 0;
    const auto report = [&](const std::string& output) {
        progress.done +=
            std::ranges::count(std::string_view(output).substr(std::exchange(counted, output.size())), '\n');
        task.advance(progress);
    };
    // With the folder as TMPDIR, the games of a stopped recorder go with it.
    const ProcessResult result = runProcess(
        {"env", "TMPDIR=" + folder.path().string(), python, script.string(), "--count", concat(options.count), "--seed",
         concat(options.seed), "--plays", concat(options.playsPerGame), "--levels", concat(options.lowestLevel),
         concat(options.highestLevel), "--commands", concat(options.commands), "--explore", concat(options.explore)},
        task.stop, report);
    return corpusOfRecording(outputOf(result, "TextWorld"), task);
}

void installTextWorld(const Task& task) {
    task.advance({"Installing " + requirement});
    if (!fs::exists(ownEnvironment() / "bin/pip")) {
        outputOf(runProcess({"python3", "-m", "venv", ownEnvironment().string()}, task.stop),
                 "making a Python environment");
    }
    outputOf(runProcess({(ownEnvironment() / "bin/python").string(), "-m", "pip", "install", "--quiet", requirement},
                        task.stop),
             "installing " + requirement);
}

Corpus corpusOfRecording(std::string_view recording, const Task& task) {
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / "recording.jsonl", recording);
    return readCorpus(folder.path() / "recording.jsonl", task);
}

} // namespace statelens
