#include "training/starting_model.h"

#include "support/hash.h"
#include "training/adapter_base.h"
#include "training/method.h"
#include "training/model_outlook.h"
#include "training/sources.h"

namespace statelens {
namespace {

/// The words that the run may see: no withheld state, and no text outside its subset.
std::vector<std::string> wordingOf(const TrainingSettings& settings, const TrainingData& data) {
    const bool learnsStates = methodNamed(settings.method).needsStates();
    std::vector<std::string> texts;
    std::vector<std::size_t> stepsTaken(data.train.corpus.transcripts.size());
    for (const TrainingItem& item : data.train.items) {
        const auto& steps = data.train.corpus.transcripts[item.example.transcript].steps;
        for (auto& step = stepsTaken[item.example.transcript]; step < std::min(item.example.step + 2, steps.size());
             ++step) {
            texts.push_back(steps[step].text);
        }
        if (learnsStates && item.annotated) {
            texts.push_back(stateText(*data.world, stateOf(data.train, item, data.layer)));
        }
    }
    return texts;
}

LanguageModel createTiny(const TrainingSettings& settings, const TrainingData& data, const Compute& compute) {
    TokenCodec codec = tinyCodec(settings, data);
    auto [family, shape] = tinyShape(settings, static_cast<std::int64_t>(codec.tokenizer().size()));
    const SpecialTokens special = codec.tokenizer().specialTokens();
    shape.begin = special.begin.value();
    shape.padding = special.padding.value();
    shape.end = special.end;
    return {Model::create(family, shape, Random(settings.seed).fork("weights"), compute), std::move(codec)};
}

double alphaOf(const TrainingSettings& settings) {
    return settings.loraAlpha > 0 ? settings.loraAlpha : 2.0 * static_cast<double>(settings.loraRank);
}

/// A probe leaves an adapter as it is, and a rank goes on training it. Any other run has it merged into the weights.
LoadOptions loadOptionsFor(const TrainingSettings& settings, const std::filesystem::path& folder, const Task& task) {
    const bool isProbe = methodNamed(settings.method).freezesEncoder;
    LoadOptions options{.baseFolder = baseFolderOf(folder, ModelFiles::All, task)};
    if (adapterBaseOf(folder)) {
        options.base = pinnedBaseOf(folder, task);
        // An encoder's probe is a whole decoder, whether or not the encoder has an adapter, so that probes compare.
        const bool copiesDecoder =
            !methodNamed(settings.method).isLinear() && !describeModel(options.baseFolder).isDecoderOnly();
        options.mergesAdapter = isProbe ? copiesDecoder || controlNamed(settings.control) == Control::RandomEncoder
                                        : settings.loraRank == 0;
    } else if (!isProbe && settings.loraRank > 0) {
        options.newAdapter = {settings.loraRank, alphaOf(settings), baseForNewAdapter(settings.model, folder),
                              Random(settings.seed).fork("adapter")};
    }
    return options;
}

void requireSameAdapter(const TrainingSettings& settings, const Model& model) {
    if (settings.loraRank == 0 || methodNamed(settings.method).freezesEncoder) {
        return;
    }
    const std::string remedy = "; with lora-rank 0 it is merged into its base, and all weights are trained";
    if (model.adapterRank() == 0) {
        throw UsageError(
            concat(settings.model, " holds whole tables of tokens, so it cannot go on as an adapter", remedy));
    }
    if (model.adapterRank() != settings.loraRank ||
        (settings.loraAlpha > 0 && settings.loraAlpha != model.adapterAlpha())) {
        throw UsageError(concat(settings.model, " is an adapter of rank ", model.adapterRank(), " and alpha ",
                                model.adapterAlpha(), ", and can only go on with those", remedy));
    }
}

Warnings warningsAboutStart(const TrainingSettings& settings, const ModelDescription& model,
                            const std::filesystem::path& folder) {
    const Method& method = methodNamed(settings.method);
    const bool goesOnWithStates =
        !method.freezesEncoder && method.stateTerm() != nullptr && method.stateTerm()->decoder == DecoderRole::State;
    Warnings warnings;
    if (goesOnWithStates && settings.loraRank > 0 && std::filesystem::exists(folder / stateDecoderFile)) {
        warnings.push_back(
            {"new_state_decoder", 1,
             "The parent's state decoder is not carried over, since under an adapter that is an adapter too.",
             "Train the parent with lora-rank as well, or this run without."});
    }
    if (method.isLinear() && model.isDecoderOnly() && settings.probeLayer == 0) {
        warnings.push_back(
            {"blind_probe", 1,
             "At probe-layer 0 a decoder-only model's probe reads only the entity's name, and none of the text.",
             "Take it as a control, or probe a later layer."});
    }
    return warnings;
}

Abilities abilitiesAfter(const TrainingSettings& settings, const Method& method, const Abilities& before) {
    // A frozen encoder leaves the main decoder's work as it was.
    Abilities abilities = method.freezesEncoder && controlNamed(settings.control) != Control::RandomEncoder
                              ? before
                              : Abilities{.writesText = method.teachesText()};
    if (method.freezesEncoder && readsState(before.source)) {
        throw UsageError("this run reads states and not contexts, so there is nothing in it to probe");
    }
    abilities.source = readsState(method.source) ? sourceOf(settings) : SourceKind::Context;
    const MethodTerm* term = method.stateTerm();
    if (term == nullptr || (method.usesMarkers() && settings.stateWeight == 0)) {
        return abilities;
    }
    abilities.states = {term->decoder, method.usesMarkers(), settings.stateOrder == "shuffled", method.isLinear()};
    if (method.usesMarkers() && settings.stateWeight == 1) {
        abilities.writesText = abilities.writesStateFirst = term->target == TargetKind::SometimesStateThenNext;
    }
    return abilities;
}

void fitToMethod(LanguageModel& language, const TrainingSettings& settings, const Method& method) {
    if (method.usesMarkers()) {
        language.addMarkers(Random(settings.seed).fork("markers"));
    }
    // Some published models have no row for their tokenizer's mask.
    if (const auto mask = language.codec.tokenizer().specialTokens().mask;
        method.source == SourceKind::MaskedContext && mask &&
        std::cmp_greater_equal(*mask, language.model.vocabularySize())) {
        language.model.addTokens({*mask}, Random(settings.seed).fork("mask"));
    }
    if (method.stateTerm() == nullptr || method.stateTerm()->decoder == DecoderRole::Main) {
        language.model.removeStateDecoder();
    } else if (method.freezesEncoder || !language.model.hasStateDecoder()) {
        // Every probe starts from the main decoder, so that probes of different runs compare.
        language.model.addStateDecoder(Random(settings.seed).fork("state decoder"));
    }
    if (controlNamed(settings.control) == Control::RandomEncoder) {
        language.model.randomiseEncoder(Random(settings.seed).fork("random encoder"));
    }
}

} // namespace

TokenCodec tinyCodec(const TrainingSettings& settings, const TrainingData& data) {
    const bool isDecoderOnly = settings.model == tinyCausalModel;
    return {learnTokenizer(wordingOf(settings, data), {.isDecoderOnly = isDecoderOnly}),
            static_cast<std::size_t>(tinyShape(settings, 0).second.positions), isDecoderOnly};
}

std::optional<RunFolder> parentOf(const TrainingSettings& settings) {
    RunFolder run(settings.model);
    if (isTiny(settings.model) || !run.exists()) {
        return std::nullopt;
    }
    if (run.read().status == RunStatus::Running) {
        throw FileError(run.path(), "is still training, so its weights may change; stop it or wait for its end");
    }
    return run;
}

std::string parentFingerprint(const TrainingSettings& settings) {
    if (methodNamed(settings.method).kind == MethodKind::Imported) {
        return sha256OfFile(settings.model);
    }
    const auto parent = parentOf(settings);
    return parent ? fingerprintOfWeights(parent->savedModel()) : "";
}

StartingModel prepareModel(const TrainingSettings& settings, const TrainingData& data, const ModelLocator& locateModel,
                           const Task& task, const std::string& baseVersion) {
    findDevice(settings.device); // A missing device should not have to wait for a download.
    const bool isNew = isTiny(settings.model);
    const auto parent = parentOf(settings);
    const RunRecord before = parent ? parent->read() : RunRecord{.baseModel = settings.model};
    std::filesystem::path folder;
    if (parent) {
        folder = parent->model();
    } else if (!isNew) {
        const bool isPinned = !baseVersion.empty() && !std::filesystem::is_directory(settings.model);
        folder = locateModel(isPinned ? concat(settings.model.substr(0, settings.model.find('@')), "@", baseVersion)
                                      : settings.model,
                             task);
    }
    const ModelDescription size = isNew ? startingSize(settings).value() : describeModelOrBase(folder, task);
    requireSuitable(settings, size);
    task.advance({.activity = "Preparing the model"});
    const LoadOptions options = isNew ? LoadOptions() : loadOptionsFor(settings, folder, task);
    const std::optional<AdapterBase> base = options.newAdapter ? options.newAdapter->base : options.base;
    const std::string version = base ? base->version() : "";
    if (!baseVersion.empty() && version != baseVersion) {
        throw FileError(folder, "has other weights than when this run began to train its adapter on them");
    }
    // A run tells of a fallback to the processor among its opening notices, which its log keeps.
    const Compute compute = chooseCompute(settings.device, settings.precision, options.baseFolder, {});
    requireRoomFor(settings, size, compute);
    LanguageModel language =
        isNew ? createTiny(settings, data, compute) : LanguageModel::load(folder, compute, task, options);
    requireSameAdapter(settings, language.model);
    const Method& method = methodNamed(settings.method);
    fitToMethod(language, settings, method);
    return {std::move(language),
            compute,
            before.baseModel,
            abilitiesAfter(settings, method, before.abilities),
            size,
            version,
            warningsAboutStart(settings, size, folder)};
}

} // namespace statelens
