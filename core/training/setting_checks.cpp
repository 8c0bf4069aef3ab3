#include "training/setting_checks.h"

#include "training/adapter_base.h"
#include "training/token_codec.h"
#include <algorithm>

namespace statelens {
namespace {

void requireSizeOfStart(const TrainingSettings& settings, const std::string& name) {
    const std::optional<ModelDescription> size = startingSize(settings);
    const std::int64_t wanted = toJson(settings).at(name);
    const std::int64_t actual = !size                           ? 0
                                : name == "tiny-width"          ? size->width
                                : name == "tiny-encoder-layers" ? size->encoderLayers
                                                                : size->decoderLayers;
    if (size && wanted != actual) {
        throw UsageError(concat(name, " is ", wanted, ", but it only shapes a new tiny model, and ", settings.model,
                                " has ", actual, "; leave it out, or start from tiny"));
    }
}

bool hasEffect(const TrainingSettings& settings, const std::string& name) {
    const Method& method = methodNamed(settings.method);
    if (!method.trains()) {
        return belongsTo(name, method) && (!isForServers(name) || isServerAddress(settings.model));
    }
    if (name == "epochs" || name == "round-epochs") {
        return settings.maxSteps == 0 && method.imputesStates == (name == "round-epochs");
    }
    if ((name == "spread-annotations" && settings.annotations == 0) ||
        (name == "judged-weight" && settings.judgedSamples == 0) || (name == "lora-alpha" && settings.loraRank == 0)) {
        return false;
    }
    // A run that learns no states still names the layer that it is held against. A known size has been checked.
    return name == "layer" || bearsOn(name, method, startingSize(settings).has_value());
}

} // namespace

std::pair<ModelFamily, ModelShape> tinyShape(const TrainingSettings& settings, std::int64_t vocabulary) {
    constexpr std::int64_t headWidth = 16;
    ModelShape shape{.vocabulary = vocabulary,
                     .width = settings.tinyWidth,
                     .heads = std::max<std::int64_t>(1, settings.tinyWidth / headWidth),
                     .feedForward = 4 * settings.tinyWidth,
                     .encoderLayers = settings.tinyEncoderLayers,
                     .decoderLayers = settings.tinyDecoderLayers,
                     .positions = usualMaxLength};
    if (settings.model != tinyCausalModel) {
        return {ModelFamily::Bart, shape};
    }
    // Its gated layers have three matrices, and its sources and targets share its length.
    shape.feedForward = 3 * settings.tinyWidth;
    shape.positions = 2 * usualMaxLength;
    return {ModelFamily::Llama, shape};
}

std::optional<ModelDescription> startingSize(const TrainingSettings& settings) {
    if (isTiny(settings.model)) {
        const auto [family, shape] = tinyShape(settings, static_cast<std::int64_t>(TokenizerLearning().maxVocabulary));
        return Model::describe(family, shape);
    }
    const RunFolder run(settings.model);
    const std::filesystem::path folder = run.exists() ? run.model() : run.path();
    if (std::error_code ignored; !std::filesystem::exists(configurationIn(folder), ignored)) {
        return std::nullopt;
    }
    if (!adapterBaseOf(folder)) {
        return describeModel(folder);
    }
    try {
        return describeModel(localBaseFolderOf(folder, ModelFiles::Configuration));
    } catch (const Error&) {
        return std::nullopt; // Loading the adapter downloads its base, or says what is wrong.
    }
}

void requireSuitable(const TrainingSettings& settings, const ModelDescription& size) {
    const Method& method = methodNamed(settings.method);
    const std::int64_t layers = size.isDecoderOnly() ? size.decoderLayers : size.encoderLayers;
    if (method.isLinear() && layers > 0 && settings.probeLayer > layers) {
        throw UsageError(concat("probe-layer is ", settings.probeLayer, ", but the ",
                                size.isDecoderOnly() ? "model" : "encoder", " has ", layers,
                                " layers; choose from 0 to ", layers, ", or -1 for the last"));
    }
    if (method.source == SourceKind::MaskedContext && size.isDecoderOnly()) {
        throw UsageError(concat(method.name, " trains an encoder, and ", settings.model,
                                " is decoder-only; start with text instead"));
    }
}

void requireTrainedBase(const TrainingSettings& settings) {
    if (const Method& method = methodNamed(settings.method); isTiny(settings.model) && !method.trains()) {
        throw UsageError(
            method.kind == MethodKind::Imported
                ? "imported takes the file of answers as its model"
                : concat("a new ", settings.model,
                         " has random weights, so it cannot be prompted; name a pretrained model, a run or a server"));
    }
    if (isTiny(settings.model) && settings.loraRank > 0 && !methodNamed(settings.method).freezesEncoder) {
        throw UsageError(concat("lora-rank freezes the weights, and those of a new ", settings.model,
                                " are random; leave it out, or start from a trained run or a pretrained model"));
    }
}

void requireModelName(const std::string& model) {
    if (std::error_code ignored;
        !isTiny(model) && isTiny(asciiLower(trim(model))) && !std::filesystem::exists(model, ignored)) {
        throw UsageError(concat(
            "there is no model \"", model,
            "\"; a model is tiny in lower case, tiny-causal, a Hugging Face name, or a model's or run's folder"));
    }
}

void requirePossibleSettings(const TrainingSettings& settings) {
    validate(settings);
    requireModelName(settings.model);
    requireTrainedBase(settings);
    if (methodNamed(settings.method).kind == MethodKind::Imported) {
        return;
    }
    if (std::error_code ignored; contains(settings.model, ":") && !isServerAddress(settings.model) &&
                                 !std::filesystem::exists(settings.model, ignored)) {
        throw UsageError("there is no such model; a server's address starts with http:// or https://, and its model's "
                         "name is served-model");
    }
    if (const std::optional<ModelDescription> size = startingSize(settings)) {
        requireSuitable(settings, *size);
    }
}

Warning checkChosenSettings(const TrainingSettings& settings, const std::vector<std::string>& chosen) {
    std::vector<std::string> ignored;
    for (const std::string& name : chosen) {
        if (name.starts_with("tiny-") && methodNamed(settings.method).trains()) {
            requireSizeOfStart(settings, name);
        }
        if (!hasEffect(settings, name)) {
            ignored.push_back(name);
        }
    }
    return {"ignored_settings", ignored.size(),
            concat("These settings have no effect on this ", settings.method, " run: ", join(ignored, ", "), "."),
            "Leave them out."};
}

} // namespace statelens
