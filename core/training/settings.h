#pragma once

#include "support/json.h"
#include "training/method.h"

#include "training/controls.h"
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace statelens {

inline const std::string tinyModel = "tiny";
inline const std::string tinyCausalModel = "tiny-causal";

/// What is prompted unless the user names a model. It is small enough for any laptop.
inline const std::string usualPromptedModel = "HuggingFaceTB/SmolLM2-135M";
/// A setting's value that leaves the choice to StateLens.
inline const std::string automatic = "auto";

/// tiny, or for a method that prompts, a pretrained model.
const std::string& usualModelFor(const std::string& method);

inline bool isServerAddress(const std::string& model) {
    return asciiLower(model).starts_with("http://") || asciiLower(model).starts_with("https://");
}

/// Whether the name stands for a new model with random weights.
inline bool isTiny(const std::string& model) {
    return model == tinyModel || model == tinyCausalModel;
}

/// Everything that decides a run besides its data. settingFields() explains each member; defaultSettings() fills them.
struct TrainingSettings {
    std::string method;
    std::string model;
    std::int64_t seed = 1;

    std::int64_t maxSteps = 0;
    std::int64_t epochs = 100;
    std::int64_t batchSize = 24;
    std::int64_t accumulation = 1;
    double learningRate = 1e-5;
    std::string schedule = "linear";
    double warmup = 0.1;
    double weightDecay = 0;
    double clipNorm = 1;
    double dropout = -1;

    std::int64_t evalEvery = 0;
    std::int64_t patience = 5;
    std::string selectBy = "text";
    std::int64_t devExamples = 0;

    double stateWeight = 0.5;
    std::string stateOrder = "shuffled";
    std::string layer = "auto";
    std::int64_t splitSeed = 0;
    std::int64_t trainExamples = 0;
    std::int64_t annotations = 0;
    bool augment = false;
    std::string control = "none";
    std::int64_t probeLayer = -1;
    std::int64_t rounds = 3;
    std::int64_t roundEpochs = 5;
    std::int64_t candidates = 5;

    std::int64_t tinyWidth = 64;
    std::int64_t tinyEncoderLayers = 2;
    std::int64_t tinyDecoderLayers = 2;

    std::string precision = "auto";
    std::string device = "auto";
    std::int64_t logEvery = 10;
    std::int64_t checkpointSeconds = 120;
    std::int64_t encodingCacheMb = 6000;

    double recombine = 0;
    bool spreadAnnotations = false;
    std::int64_t loraRank = 0;
    double loraAlpha = 0;
    std::int64_t judgedSamples = 0;
    double judgedWeight = 0.7;

    std::string matching = automatic;
    std::int64_t shots = 4;
    std::int64_t annotatedShots = -1;
    std::string instruction = automatic;
    std::string layout = automatic;
    std::string sentenceInstruction = automatic;
    std::string sentenceLayout = automatic;
    std::string promptFormat = automatic;
    std::int64_t answerTokens = 0;
    std::string servedModel = automatic;
    std::string keyVariable = automatic;
    std::int64_t requestsAtOnce = 4;
    std::int64_t requestSeconds = 300;
    std::int64_t retries = 4;
    std::int64_t firstStep = -1;

    bool operator==(const TrainingSettings&) const = default;
};

/// Describes a setting once for the command line, the window's form and stored files.
struct SettingField {
    std::string name; ///< the flag without its dashes, and the JSON key
    std::string label;
    std::string help;
    std::variant<std::int64_t TrainingSettings::*, double TrainingSettings::*, bool TrainingSettings::*,
                 std::string TrainingSettings::*>
        member;
    double minimum = 0;
    double maximum = 0;
    std::vector<std::string> choices; ///< empty for free text
    bool mayChangeOnResume = false;
};

const std::vector<SettingField>& settingFields();
/// Typed text as a JSON value of the field's type; "true" is a set switch. Throws a UsageError that names the field.
Json parseSetting(const SettingField& field, const std::string& text);

/// What the recipe "coherent" changes in "laptop". It goes on from a trained run, and learns from the judge.
Json coherentSettings();
/// "laptop", "latent-state", "baked-in", "lora" and "coherent".
const std::vector<std::string>& recipeNames();
/// "laptop" for a tiny model. For a pretrained one it is "lora" with an adapter, and otherwise the recipe of the
/// method's paper.
std::string usualRecipe(const std::string& method, const std::string& baseModel, bool hasAdapter);
/// `model` is as in TrainingSettings. Without a recipe it takes the usual one, for which it reads a run's base model
/// from the disk. A run that starts from an adapter's run goes on training that adapter.
TrainingSettings defaultSettings(const std::string& method, const std::string& model, std::string recipe = {},
                                 bool asksForAdapter = false);
/// Whether these chosen settings give a rank.
bool asksForAdapter(const Json& chosen);

/// The method's source, unless a control changes it.
SourceKind sourceOf(const TrainingSettings& settings);

/// Whether the run samples sentences for the judge, to learn from or to select its weights by.
bool asksTheJudge(const TrainingSettings& settings);

/// Whether the setting is one of those for this kind of method. Most are for training alone.
bool belongsTo(const std::string& setting, const Method& method);
/// Whether the setting is about a server.
bool isForServers(const std::string& setting);
/// Whether the answers of a run of this method can depend on the setting. `isNewModel` is for a new `tiny`.
bool bearsOn(const std::string& setting, const Method& method, bool isNewModel);
/// The names of the settings whose values differ.
std::vector<std::string> changedSettings(const TrainingSettings& settings, const TrainingSettings& defaults);

/// Throws a UsageError that names the setting.
void validate(const TrainingSettings& settings);

Json toJson(const TrainingSettings& settings);
/// Keys that are absent keep their value in `base`. An unknown key is a UsageError.
TrainingSettings settingsFromJson(const Json& json, TrainingSettings base = {});

} // namespace statelens
