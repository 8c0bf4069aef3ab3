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

} // namespace

const std::vector<std::string>& recipeNames() {
    static const std::vector<std::string> names{"laptop", "latent-state", "baked-in"};
    return names;
}

std::string usualRecipe(const std::string& method, const std::string& baseModel) {
    if (baseModel == tinyModel) {
        return "laptop";
    }
    return methodNamed(method).usesMarkers() ? "baked-in" : "latent-state";
}

TrainingSettings defaultSettings(const std::string& method, const std::string& model, std::string recipe) {
    const Method& definition = methodNamed(method);
    if (recipe.empty()) {
        const RunFolder parent(model);
        recipe = usualRecipe(method, model != tinyModel && parent.exists() ? parent.read().baseModel : model);
    }
    // The members' own initial values are the second paper's recipe.
    TrainingSettings settings{.method = method, .model = model};
    if (recipe == "laptop") {
        applyLaptop(settings, definition);
    } else if (recipe == "latent-state") {
        applyLatentState(settings);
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
