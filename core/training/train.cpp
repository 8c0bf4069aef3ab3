#include "training/train.h"

#include "support/files.h"
#include "training/attribute_values.h"
#include "training/cuts.h"
#include "training/run_identity.h"
#include "training/starting_model.h"
#include "training/training_loop.h"
#include "training/training_texts.h"
#include "training/trivial_states.h"

namespace statelens {
namespace fs = std::filesystem;
namespace {

Cuts cutsIn(const DataSplit& split, const RunRecord& record, const World& world, const TokenCodec& codec,
            const Task& task) {
    std::vector<Example> examples;
    std::vector<bool> hasState;
    for (const TrainingItem& item : split.items) {
        examples.push_back(item.example);
        hasState.push_back(item.annotated);
    }
    const Method& method = methodNamed(record.settings.method);
    const bool isJoint =
        method.terms.front().target == TargetKind::SometimesStateThenNext && record.settings.stateWeight > 0;
    const ExampleUse use{sourceOf(record.settings),
                         method.teachesText(),
                         method.stateTerm() != nullptr && !method.isLinear(),
                         method.usesMarkers(),
                         record.settings.layer,
                         isJoint ? ExampleUse::Sharing::InTurn : ExampleUse::Sharing::None};
    return countCuts(split.corpus, examples, hasState, use, world, codec, task);
}

void recordModel(RunRecord& record, const StartingModel& start, const TrainingData& data, const Task& task) {
    if (!record.parentFingerprint.empty() && isTiny(start.baseModel)) {
        record.settings.tinyWidth = start.size.width;
        if (!start.size.isDecoderOnly()) {
            record.settings.tinyEncoderLayers = start.size.encoderLayers;
        }
        record.settings.tinyDecoderLayers = start.size.decoderLayers;
    }
    record.baseModel = start.baseModel;
    record.baseVersion = start.baseVersion;
    record.abilities = start.abilities;
    addWarnings(record.warnings, start.warnings);
    addWarning(record.warnings, start.language.rounding);
    record.device = start.compute.device;
    record.precision = nameOf(start.compute.precision);
    record.parameters = start.language.model.parameterCount();
    const Cuts ofTraining = cutsIn(data.train, record, *data.world, start.language.codec, task);
    const Cuts ofDev = cutsIn(data.dev, record, *data.world, start.language.codec, task);
    record.train.overlongContexts = ofTraining.sources.size();
    record.dev.overlongContexts = ofDev.sources.size();
    addWarnings(record.warnings, ofTraining.warnings("training"));
    addWarnings(record.warnings, ofDev.warnings("dev"));
    CommonestStates commonest = commonestStates(data.train, *data.world, record.settings.layer, task);
    record.commonestNontrivialState = std::move(commonest.nontrivialState);
    record.commonestFacts = std::move(commonest.facts);
    if (methodNamed(record.settings.method).isLinear()) {
        record.probeStates = ProbeQuestions::commonStatesOf(data);
    }
}

std::vector<std::string> openingNotices(const RunRecord& record, const TrainingData& data) {
    const DeviceInfo device = findDevice(record.device);
    const bool hasAdapter = record.settings.loraRank > 0 && !methodNamed(record.settings.method).freezesEncoder;
    std::vector<std::string> notices{concat("Training ", hasAdapter ? "an adapter over " : "", record.parameters,
                                            " parameters on ", record.train.examples, " examples, in ",
                                            record.precision, " on ", device.name, " (", device.description, ", ",
                                            formatBytes(device.totalMemory), ").")};
    if (const std::string fallback = fallbackNotice(record.settings.device); !fallback.empty()) {
        notices.push_back(fallback);
    }
    notices.insert(notices.end(), data.notices.begin(), data.notices.end());
    if (const auto& notice = methodNamed(record.settings.method).noticeWithoutParent;
        !notice.empty() && record.parentFingerprint.empty()) {
        notices.push_back(notice);
    }
    announce(record.warnings, {.onNotice = [&](const std::string& notice) { notices.push_back(notice); }});
    return notices;
}

/// It starts from the same model as the latent run, and learns only from the annotated part.
LanguageModel scorerFor(TrainingRequest request, const Compute& compute, const ModelLocator& locateModel,
                        const Task& task) {
    const RunFolder scorer = RunFolder(request.out).scorer();
    request.out = scorer.path();
    request.settings.method = "both-to-text";
    if (!scorer.isFinished() || !scorer.modelSaved()) {
        train(request, locateModel, {task.stop, [&](Progress progress) {
                                         progress.activity += " the scorer";
                                         task.advance(progress);
                                     }});
    }
    return LanguageModel::load(scorer.model(), compute, task);
}

RunRecord runAndRecord(TrainingLoop& loop, const RunFolder& run, RunRecord record, const TrainingTexts& texts,
                       const AttributeValues& values, const std::vector<std::string>& notices, const Task& task) {
    const auto recordEnd = [&](RunStatus status, std::string message) {
        record.status = status;
        record.message = std::move(message);
        record.steps = loop.step();
        record.bestStep = loop.savedStep();
        run.write(record);
    };
    run.write(record);
    try {
        writeTrainingTexts(run, texts);
        writeAttributeValues(run, values);
        recordEnd(RunStatus::Finished, loop.run(notices, task));
    } catch (const Cancelled&) {
        recordEnd(RunStatus::Stopped, concat("Stopped at step ", loop.step(), "."));
        throw;
    } catch (const std::exception& failure) {
        recordEnd(RunStatus::Failed, failure.what());
        throw;
    }
    fs::remove(run.earlierCheckpoint());
    fs::remove(run.checkpoint());
    return record;
}

} // namespace

TrainingRequest withWholePaths(TrainingRequest request) {
    request.train = fs::absolute(request.train).lexically_normal();
    request.dev = fs::absolute(request.dev).lexically_normal();
    std::string& model = request.settings.model;
    if (methodNamed(request.settings.method).kind == MethodKind::Imported) {
        model = fs::absolute(model).lexically_normal().string();
    } else if (std::error_code ignored; !isTiny(model) && fs::is_directory(model, ignored)) {
        model = fs::canonical(model).string();
    }
    return request;
}

RunRecord train(const TrainingRequest& asked, const ModelLocator& locateModel, const Task& task) {
    requirePossibleSettings(asked.settings);
    if (!methodNamed(asked.settings.method).trains()) {
        throw std::logic_error("a run that trains nothing is made by makeRun()");
    }
    const TrainingRequest request = withEditionOfItsRun(asked);
    const TrainingData data = loadTrainingData(request, task);
    RunRecord record = recordFor(request, data);
    TrainingRequest whole = withWholePaths(request);
    whole.settings = record.settings;
    const RunFolder run(request.out);
    if (auto finished = findFinished(run, record)) {
        return *finished;
    }
    StartingModel start =
        prepareModel(whole.settings, data, locateModel, task, run.exists() ? run.read().baseVersion : "");
    const TrainingTexts texts = textsFor(whole.settings, data, task);
    addWarnings(record.warnings, run.exists() && record.edition != Edition::First ? run.read().warnings : Warnings());
    addWarnings(record.warnings, request.warnings);
    addWarnings(record.warnings, data.warnings);
    addWarning(record.warnings, seenInTraining(data.dev.corpus, texts.hashes, "dev"));
    recordModel(record, start, data, task);
    TrainingLoop loop(whole.settings, data, start.language, run,
                      [&](const Task& ofRun) { return scorerFor(whole, start.compute, locateModel, ofRun); });
    throwIfStopped(task.stop);

    createFolders(run.path());
    const FileDescriptor lock = openLock(run.lock());
    if (!lock.tryLock()) {
        throw FileError(run.path(), "is being trained already");
    }
    // Another trainer may have used the folder while the model was loading.
    if (auto finished = findFinished(run, record)) {
        return *finished;
    }
    if (run.hasLostWeights()) {
        run.reopen();
        task.notice(run.read().message);
    }
    if (run.exists()) {
        AtomicFile::removeLeftovers(run.path());
        // If it was begun on a host, it is this machine's from now on.
        removeAll(run.remoteWeights());
    }
    const auto notices = openingNotices(record, data);
    return runAndRecord(loop, run, std::move(record), texts, attributeValuesIn(data, task), notices, task);
}

TrainingRequest requestOf(const RunFolder& run) {
    RunRecord record = run.read();
    return {record.train.path, record.dev.path, run.path(), std::move(record.settings)};
}

} // namespace statelens
