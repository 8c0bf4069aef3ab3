#include "training/training_texts.h"
#include "support/hash.h"
#include "training/run_inputs.h"
#include "training/starting_model.h"

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr int textsVersion = 2;

std::optional<TextHashes> recoveredTexts(const RunFolder& run, const RunRecord& record, const Task& task) {
    // A study's file holds the training split alone, so it needs neither splitting nor the dev data.
    if (const fs::path file = foundNear(run, record.train.path); fs::is_regular_file(file)) {
        try {
            if (sha256OfFile(file) == record.train.fingerprint) {
                return textHashesOf(readCorpus(file, {.stop = task.stop}));
            }
        } catch (const Error&) {
            return std::nullopt;
        }
    }
    const std::optional<TrainingData> data = recoverTrainingData(run, record, task);
    return data ? std::optional(textHashesOf(data->train.corpus)) : std::nullopt;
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

TrainingTexts textsFor(const TrainingSettings& settings, const TrainingData& data, const Task& task) {
    const std::optional<RunFolder> parent = parentOf(settings);
    TrainingTexts texts = parent ? trainingTextsOf(*parent, task) : TrainingTexts();
    texts.hashes.merge(textHashesOf(data.train.corpus));
    return texts;
}

void writeTrainingTexts(const RunFolder& run, const TrainingTexts& texts) {
    writeVersionedFile(run.trainingTexts(), textsVersion, {{"complete", texts.isComplete}, {"hashes", texts.hashes}},
                       true);
}

} // namespace statelens
