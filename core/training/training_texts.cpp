#include "training/training_texts.h"
#include "support/hash.h"

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr int textsVersion = 2;

/// A record holds whole paths, and the workspace around the run may have moved since. A run lies at most three
/// folders deep in one, and so does what it was made from.
fs::path foundNear(const RunFolder& run, const fs::path& path) {
    std::error_code ignored;
    fs::path around = fs::weakly_canonical(run.path(), ignored);
    if (!path.is_absolute() || fs::exists(path, ignored)) {
        return path;
    }
    for (int depth = 0; depth < 3; ++depth) {
        around = around.parent_path();
        fs::path former = path;
        for (int parts = 0; parts < 3; ++parts) {
            former = former.parent_path();
            if (fs::path moved = around / path.lexically_relative(former); fs::exists(moved, ignored)) {
                return moved;
            }
        }
    }
    return path;
}

/// Reads the data that the record names, and trusts it if its fingerprint is still the same.
std::optional<TextHashes> recoveredTexts(const RunFolder& run, const RunRecord& record, const Task& task) {
    const TrainingRequest request{.train = foundNear(run, record.train.path),
                                  .dev = foundNear(run, record.dev.path),
                                  .settings = record.settings,
                                  .reading = {.skipBadRecords = true, .edition = record.edition}};
    const Task quiet{.stop = task.stop};
    try {
        // A study's file holds the training split alone, so it needs no splitting.
        if (fs::is_regular_file(request.train) && sha256OfFile(request.train) == record.train.fingerprint) {
            return textHashesOf(readCorpus(request.train, quiet));
        }
        const TrainingData data = loadTrainingData(request, quiet);
        if (data.train.fingerprint == record.train.fingerprint) {
            return textHashesOf(data.train.corpus);
        }
    } catch (const Error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

std::optional<TrainingTexts> storedTexts(const RunFolder& run) {
    try {
        TrainingTexts texts;
        readVersionedFile(run.trainingTexts(), textsVersion, [&](const Json& json) {
            texts = {json.at("hashes"), json.at("complete")};
        });
        return texts;
    } catch (const NewerFormat&) {
        throw;
    } catch (const FileError&) {
        return std::nullopt;
    }
}

} // namespace

TrainingTexts trainingTextsOf(const RunFolder& run, const Task& task) {
    // A folder that was reused could make a run its own ancestor.
    constexpr int mostGenerations = 50;
    TrainingTexts texts;
    std::set<std::string> recovered; // by fingerprint
    RunFolder ancestor = run;
    for (int generation = 0; generation < mostGenerations && ancestor.exists(); ++generation) {
        if (std::optional<TrainingTexts> stored = storedTexts(ancestor)) {
            texts.hashes.merge(stored->hashes);
            texts.isComplete = texts.isComplete && stored->isComplete;
            return texts;
        }
        const RunRecord record = ancestor.read();
        if (recovered.insert(record.train.fingerprint).second) {
            std::optional<TextHashes> own = recoveredTexts(ancestor, record, task);
            texts.isComplete = texts.isComplete && own;
            texts.hashes.merge(std::move(own).value_or(TextHashes()));
        }
        if (record.parentFingerprint.empty()) {
            return texts;
        }
        ancestor = RunFolder(foundNear(ancestor, record.settings.model));
    }
    texts.isComplete = false;
    return texts;
}

void writeTrainingTexts(const RunFolder& run, const TrainingTexts& texts) {
    writeVersionedFile(run.trainingTexts(), textsVersion, {{"complete", texts.isComplete}, {"hashes", texts.hashes}},
                       true);
}

} // namespace statelens
