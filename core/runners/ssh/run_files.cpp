#include "runners/ssh/run_files.h"

#include "models/learner.h"

#include <set>

namespace statelens {
namespace fs = std::filesystem;

FileSizes filesBelow(const fs::path& folder) {
    FileSizes files;
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(folder, failure); !failure && entry != fs::end(entry);
         entry.increment(failure)) {
        std::error_code vanished;
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (const std::uint64_t size = entry->file_size(vanished); !vanished) {
            files[entry->path().lexically_relative(folder)] = size;
        }
    }
    return files;
}

bool staysBelow(const std::string& path) {
    const fs::path parts(path);
    return !path.empty() && !contains(path, {"\0", 1}) && parts.is_relative() &&
           std::count(parts.begin(), parts.end(), "..") == 0;
}

bool isResultFile(const std::string& path) {
    static const std::set<std::string> folders{"", "rounds", "scorer", "run", "run/rounds", "run/scorer", "metrics"};
    const fs::path file(path);
    const std::string folder = file.parent_path();
    if (!staysBelow(path) || !folders.contains(folder)) {
        return false;
    }
    if (folder == "metrics" || folder.ends_with("rounds")) {
        return file.extension() == ".json";
    }
    static const std::set<std::string> names{"run.json", "events.jsonl", "texts.json", "values.json", "prompt.json"};
    return names.contains(file.filename());
}

FileSizes resultFilesIn(const fs::path& folder) {
    FileSizes files = filesBelow(folder);
    std::erase_if(files, [](const auto& file) { return !isResultFile(file.first); });
    return files;
}

std::int64_t checkpointStep(const RunFolder& run) {
    try {
        return parseJson(checkpointNote(run.checkpoint()), run.checkpoint()).value("step", std::int64_t{0});
    } catch (const FileError&) {
        return 0;
    }
}

std::string withInputs(const std::string& record, const RunInputs& inputs) {
    Json json = parseJson(record, "run.json");
    json.at("train")["path"] = inputs.train.string();
    json.at("dev")["path"] = inputs.dev.string();
    json.at("settings")["model"] = inputs.model;
    return json.dump(2) + "\n";
}

} // namespace statelens
