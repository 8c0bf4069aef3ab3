#include "training/setting_checks.h"

#include <algorithm>

namespace statelens {
namespace {

void requireSizeOfStart(const TrainingSettings& settings, const std::string& name) {
    const std::optional<ModelSize> size = startingSize(settings);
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
    if (name == "epochs" || name == "round-epochs") {
        return settings.maxSteps == 0 && method.imputesStates == (name == "round-epochs");
    }
    if (name == "spread-annotations" && settings.annotations == 0) {
        return false;
    }
    // A run that learns no states still names the layer that it is held against. A known size has been checked.
    return name == "layer" || bearsOn(name, method, startingSize(settings).has_value());
}

} // namespace

ModelSize sizeOfModelIn(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "config.json";
    const Json config = readJsonFile(file);
    try {
        // BART and T5 have different names for their depths.
        const std::int64_t layers = config.value("encoder_layers", config.value("num_layers", 0));
        return {config.value("d_model", 0), layers,
                config.value("decoder_layers", config.value("num_decoder_layers", Json()).is_number()
                                                   ? config["num_decoder_layers"].get<std::int64_t>()
                                                   : layers)};
    } catch (const Json::exception& failure) {
        throw FileError(file, describe(failure));
    }
}

std::optional<ModelSize> startingSize(const TrainingSettings& settings) {
    if (settings.model == tinyModel) {
        return ModelSize{settings.tinyWidth, settings.tinyEncoderLayers, settings.tinyDecoderLayers};
    }
    const RunFolder run(settings.model);
    const std::filesystem::path folder = run.exists() ? run.model() : run.path();
    std::error_code ignored;
    return std::filesystem::exists(folder / "config.json", ignored) ? std::optional(sizeOfModelIn(folder))
                                                                    : std::nullopt;
}

void requireSuitable(const TrainingSettings& settings, const ModelSize& size) {
    if (methodNamed(settings.method).isLinear() && size.encoderLayers > 0 && settings.probeLayer > size.encoderLayers) {
        throw UsageError(concat("probe-layer is ", settings.probeLayer, ", but the encoder has ", size.encoderLayers,
                                " layers; choose from 0 to ", size.encoderLayers, ", or -1 for the last"));
    }
}

void requireModelName(const std::string& model) {
    if (std::error_code ignored;
        model != tinyModel && asciiLower(trim(model)) == tinyModel && !std::filesystem::exists(model, ignored)) {
        throw UsageError(
            concat("there is no model \"", model,
                   "\"; a model is tiny in lower case, a Hugging Face name, or a model's or run's folder"));
    }
}

void requirePossibleSettings(const TrainingSettings& settings) {
    validate(settings);
    requireModelName(settings.model);
    if (const std::optional<ModelSize> size = startingSize(settings)) {
        requireSuitable(settings, *size);
    }
}

Warning checkChosenSettings(const TrainingSettings& settings, const std::vector<std::string>& chosen) {
    std::vector<std::string> ignored;
    for (const std::string& name : chosen) {
        if (name.starts_with("tiny-")) {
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
