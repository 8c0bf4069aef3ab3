#include "training/run_inputs.h"

namespace statelens {
namespace fs = std::filesystem;

fs::path foundNear(const RunFolder& run, const fs::path& path) {
    std::error_code ignored;
    if (!path.is_absolute() || fs::exists(path, ignored)) {
        return path;
    }
    // A run lies at most three folders deep in a workspace, and so does what it was made from. Every stage's folder is
    // called "run", so the longest ending of the path is tried first.
    const fs::path own = fs::weakly_canonical(run.path(), ignored);
    const fs::path folder = path.parent_path();
    for (const fs::path& former : {folder.parent_path().parent_path(), folder.parent_path(), folder}) {
        fs::path around = own;
        for (int depth = 0; depth < 3; ++depth) {
            around = around.parent_path();
            if (fs::path moved = around / path.lexically_relative(former); moved != own && fs::exists(moved, ignored)) {
                return moved;
            }
        }
    }
    return path;
}

std::optional<TrainingData> recoverTrainingData(const RunFolder& run, const RunRecord& record, const Task& task) {
    TrainingRequest request{.train = foundNear(run, record.train.path),
                            .dev = foundNear(run, record.dev.path),
                            .settings = record.settings,
                            .reading = {.skipBadRecords = true, .edition = record.edition}};
    request.reading.world = record.ownWorld;
    try {
        TrainingData data = loadTrainingData(request, {.stop = task.stop});
        return data.train.fingerprint == record.train.fingerprint ? std::optional(std::move(data)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace statelens
