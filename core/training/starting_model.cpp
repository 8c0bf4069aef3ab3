#include "training/starting_model.h"

#include "support/hash.h"
#include "training/method.h"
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
    constexpr std::int64_t headWidth = 16;
    auto tokenizer = learnTinyTokenizer(settings, data);
    const SpecialTokens special = tokenizer->specialTokens();
    Model model = Model::create(ModelFamily::Bart,
                                {.vocabulary = static_cast<std::int64_t>(tokenizer->size()),
                                 .width = settings.tinyWidth,
                                 .heads = settings.tinyWidth / headWidth,
                                 .feedForward = 4 * settings.tinyWidth,
                                 .encoderLayers = settings.tinyEncoderLayers,
                                 .decoderLayers = settings.tinyDecoderLayers,
                                 .begin = special.begin.value(),
                                 .padding = special.padding,
                                 .end = special.end},
                                Random(settings.seed).fork("weights"), compute);
    TokenCodec codec(std::move(tokenizer), model.maxLength());
    return {std::move(model), std::move(codec)};
}

Abilities abilitiesAfter(const TrainingSettings& settings, const Method& method, const Abilities& before) {
    // A frozen encoder leaves the main decoder's work as it was.
    Abilities abilities = method.freezesEncoder && settings.control != "random-encoder"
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
    if (method.stateTerm() == nullptr || method.stateTerm()->decoder == DecoderRole::Main) {
        language.model.removeStateDecoder();
    } else if (method.freezesEncoder || !language.model.hasStateDecoder()) {
        // Every probe starts from the main decoder, so that probes of different runs compare.
        language.model.addStateDecoder();
    }
    if (settings.control == "random-encoder") {
        language.model.randomiseEncoder(Random(settings.seed).fork("random encoder"));
    }
}

} // namespace

std::unique_ptr<Tokenizer> learnTinyTokenizer(const TrainingSettings& settings, const TrainingData& data) {
    return learnTokenizer(wordingOf(settings, data));
}

std::optional<RunFolder> parentOf(const TrainingSettings& settings) {
    RunFolder run(settings.model);
    if (settings.model == tinyModel || !run.exists()) {
        return std::nullopt;
    }
    if (run.read().status == RunStatus::Running) {
        throw FileError(run.path(), "is still training, so its weights may change; stop it or wait for its end");
    }
    return run;
}

std::string parentFingerprint(const TrainingSettings& settings) {
    const auto parent = parentOf(settings);
    return parent ? sha256OfFile(parent->savedModel() / "model.safetensors") : "";
}

StartingModel prepareModel(const TrainingSettings& settings, const TrainingData& data, const ModelLocator& locateModel,
                           const Task& task) {
    findDevice(settings.device); // A missing device should not have to wait for a download.
    const bool isNew = settings.model == tinyModel;
    const auto parent = parentOf(settings);
    const RunRecord before = parent ? parent->read() : RunRecord{.baseModel = settings.model};
    std::filesystem::path folder;
    if (!isNew) {
        folder = parent ? parent->model() : locateModel(settings.model, task);
    }
    const ModelSize size = isNew ? startingSize(settings).value() : sizeOfModelIn(folder);
    requireSuitable(settings, size);
    task.advance({.activity = "Preparing the model"});
    // A run tells of a fallback to the processor among its opening notices, which its log keeps.
    const Compute compute = chooseCompute(settings.device, settings.precision, folder, {});
    LanguageModel language = isNew ? createTiny(settings, data, compute) : LanguageModel::load(folder, compute);
    const Method& method = methodNamed(settings.method);
    fitToMethod(language, settings, method);
    return {std::move(language), compute, before.baseModel, abilitiesAfter(settings, method, before.abilities), size};
}

} // namespace statelens
