#include "training/method.h"
#include "training/run_folder.h"
#include "training/settings.h"

namespace statelens {
namespace {

void applyLaptop(TrainingSettings& settings, const Method& method) {
    settings.epochs = 0;
    settings.batchSize = 32;
    settings.learningRate = 3e-3;
    settings.warmup = 0.05;
    settings.weightDecay = 0.01;
    // Most of a small model's gain comes as the rate falls, so stopping early would lose it.
    settings.patience = 0;
    settings.stateWeight = 0.8;
    settings.stateOrder = "fixed";
    settings.logEvery = 25;
    if (method.usesMarkers()) {
        settings.selectBy = "state";
    }
    // At a higher rate the next sentence is learned without the encoder, which then stays useless.
    if (method.teachesText() && !method.usesMarkers()) {
        settings.learningRate = 1e-3;
    }
    // New variations would defeat a probe's cache of encodings.
    settings.augment = !method.freezesEncoder;
}

void applyLatentState(TrainingSettings& settings) {
    settings.batchSize = 4;
    settings.schedule = "constant";
    settings.warmup = 0;
    settings.clipNorm = 0;
    settings.patience = -1;
    settings.stateOrder = "fixed";
}

void applyLora(TrainingSettings& settings) {
    settings.epochs = 10;
    settings.warmup = 0.05;
    settings.stateOrder = "fixed";
    // An adapter starts from zero, and needs a far higher rate than the weights under it.
    settings.learningRate = 3e-4;
}

} // namespace

Json coherentSettings() {
    return {{"judged-samples", 4},
            {"learning-rate", 1e-3},
            {"max-steps", 3000},
            {"eval-every", 500},
            {"select-by", "state"}};
}

const std::vector<std::string>& recipeNames() {
    static const std::vector<std::string> names{"laptop", "latent-state", "baked-in", "lora", "coherent"};
    return names;
}

std::string usualRecipe(const std::string& method, const std::string& baseModel, bool hasAdapter) {
    if (isTiny(baseModel)) {
        return "laptop";
    }
    if (hasAdapter && !methodNamed(method).freezesEncoder) {
        return "lora";
    }
    return methodNamed(method).usesMarkers() ? "baked-in" : "latent-state";
}

bool asksForAdapter(const Json& chosen) {
    const Json rank = chosen.value("lora-rank", Json());
    return rank.is_number() && rank > 0;
}

TrainingSettings defaultSettings(const std::string& method, const std::string& model, std::string recipe,
                                 bool asksForAdapter) {
    const Method& definition = methodNamed(method);
    // The members' own initial values are the recipe of Toshniwal et al.
    TrainingSettings settings{.method = method, .model = model};
    if (!definition.trains()) {
        return settings;
    }
    const RunFolder parent(model);
    const bool isFromRun = !isTiny(model) && parent.exists();
    if (isFromRun && !definition.freezesEncoder && adapterBaseOf(parent.model())) {
        settings.loraRank = readJsonFile(configurationIn(parent.model())).value("r", 0);
    }
    if (recipe.empty()) {
        recipe =
            usualRecipe(method, isFromRun ? parent.read().baseModel : model, asksForAdapter || settings.loraRank > 0);
    }
    if (model == tinyCausalModel) {
        settings.tinyDecoderLayers = 4; // It has as many layers as tiny's encoder and decoder together.
    }
    if (recipe == "laptop") {
        applyLaptop(settings, definition);
    } else if (recipe == "coherent") {
        if (!definition.teachesText()) {
            throw UsageError(
                concat("the recipe coherent is for methods that write the next sentence, and not for ", method));
        }
        applyLaptop(settings, definition);
        settings = settingsFromJson(coherentSettings(), settings);
    } else if (recipe == "latent-state") {
        applyLatentState(settings);
    } else if (recipe == "lora") {
        applyLora(settings);
    } else if (recipe != "baked-in") {
        throw UsageError(concat("recipe must be one of ", join(recipeNames(), ", "), ", not \"", recipe, "\""));
    }
    // Its one matrix starts from zero, and would not get far at a rate meant for fine-tuning.
    if (definition.isLinear()) {
        settings.learningRate = recipe == "laptop" ? 1e-2 : 1e-3;
    }
    return settings;
}

} // namespace statelens
