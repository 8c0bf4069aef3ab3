#include "training/settings.h"

#include "support/numbers.h"
#include "training/method.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace statelens {
namespace {

using S = TrainingSettings;

constexpr double billion = 1e9;
constexpr bool mayChangeOnResume = true;

void checkValue(const SettingField& /*field*/, bool /*value*/) {}

void checkValue(const SettingField& field, const std::string& value) {
    if (!field.choices.empty() && std::ranges::count(field.choices, value) == 0) {
        throw UsageError(concat(field.name, " must be one of ", join(field.choices, ", "), ", not \"", value, "\""));
    }
    if (value.empty()) {
        throw UsageError(field.name + " must not be empty");
    }
}

template <typename Number>
void checkValue(const SettingField& field, Number value) {
    const auto number = static_cast<double>(value);
    if (!(number >= field.minimum && number <= field.maximum)) {
        throw UsageError(concat(field.name, " must be from ", static_cast<Number>(field.minimum), " to ",
                                static_cast<Number>(field.maximum), ", not ", value));
    }
}

/// JSON would turn 0.5 into 0, which for a count of examples means all of them.
void requireWholeNumber(const std::string& name, const Json& value) {
    constexpr double largest = 1e18;
    const double number = value.is_number() ? value.get<double>() : 0;
    if (number != std::floor(number) || std::abs(number) > largest) {
        throw UsageError(concat(name, " must be a whole number, not ", value.dump(),
                                number > 0 && number < 1 ? "; it is a count, and not a share" : ""));
    }
}

bool appliesTo(Control control, const Method& method) {
    switch (control) {
    case Control::None:
        return true;
    case Control::EntityNames:
        return method.source == SourceKind::State;
    case Control::RandomEncoder:
        return method.freezesEncoder;
    default:
        return method.needsStates();
    }
}

void validateJudging(const TrainingSettings& settings) {
    const Method& method = methodNamed(settings.method);
    if (!asksTheJudge(settings)) {
        return;
    }
    if (settings.judgedSamples == 1) {
        throw UsageError("judged-samples must be 0 or at least 2, since a sample is weighed against the others");
    }
    if (method.usesMarkers() && settings.stateWeight == 1) {
        throw UsageError(concat("at state-weight 1, ", method.name, " writes no plain sentence for the judge"));
    }
    const bool hidesStates =
        settings.annotations > 0 || method.imputesStates || controlNamed(settings.control) != Control::None;
    if (settings.judgedSamples > 0 && hidesStates) {
        throw UsageError(
            "the judge of judged-samples knows the true states, which would undo annotations, latent or a control");
    }
}

} // namespace

const std::vector<SettingField>& settingFields() {
    static const std::vector<SettingField> fields{
        {"method", "Method", "What the model learns", &S::method, 0, 0, methodNames()},
        {"model", "Model",
         "tiny, tiny-causal, a Hugging Face name, a model folder, a run folder, or for a prompt a server's address",
         &S::model},
        {"seed", "Seed", "Fixes the first weights, the data's order and dropout", &S::seed, 0, 4294967295},

        {"max-steps", "Steps", "Optimiser steps; 0 goes by epochs", &S::maxSteps, 0, billion},
        {"epochs", "Epochs", "Passes over the data; 0 shows about 400,000 examples, in at most 100 passes", &S::epochs,
         0, 1e6},
        {"batch-size", "Batch size", "Examples computed at once", &S::batchSize, 1, 65536},
        {"accumulation", "Accumulation", "Batches whose gradients add up to one step", &S::accumulation, 1, 4096},
        {"learning-rate", "Learning rate", "AdamW's highest rate", &S::learningRate, 1e-12, 1},
        {"schedule",
         "Schedule",
         "How the rate falls after the warm-up",
         &S::schedule,
         0,
         0,
         {"constant", "linear", "cosine"}},
        {"warmup", "Warm-up", "Share of the steps over which the rate rises", &S::warmup, 0, 1},
        {"weight-decay", "Weight decay", "Applies to matrices, not to biases or gains", &S::weightDecay, 0, 10},
        {"clip-norm", "Gradient clipping", "Largest gradient norm; 0 does not clip", &S::clipNorm, 0, 1e6},
        {"dropout", "Dropout", "Replaces the model's rates; -1 keeps them", &S::dropout, -1, 0.9},

        {"lora-rank", "LoRA rank", "Freezes the weights and trains an adapter of this rank; 0 trains the weights",
         &S::loraRank, 0, 1024},
        {"lora-alpha", "LoRA alpha", "The adapter counts alpha / rank times; 0 is twice the rank", &S::loraAlpha, 0,
         1e6},

        {"eval-every", "Dev interval", "Steps between dev losses; 0 is each epoch, but at most 100 times a run",
         &S::evalEvery, 0, billion},
        {"patience", "Patience", "Dev losses without a new best before stopping; 0 never stops, -1 goes by data size",
         &S::patience, -1, 1e6},
        {"select-by",
         "Select by",
         "The dev loss that picks the weights to keep; the total where there is no such term, and coherence asks the "
         "judge",
         &S::selectBy,
         0,
         0,
         {"text", "state", "total", "coherence"}},
        {"dev-examples", "Dev examples", "How many the dev loss is measured on; 0 is all", &S::devExamples, 0, billion},

        {"state-weight", "State weight (p)", "The state's share in multitask and ras", &S::stateWeight, 0, 1},
        {"state-order",
         "State order",
         "The order of the facts in a state target",
         &S::stateOrder,
         0,
         0,
         {"fixed", "shuffled"}},
        {"layer", "Layer", "The annotation layer to learn and be scored against; auto is gold, or in TextWorld current",
         &S::layer},
        {"split-seed", "Split seed", "Draws the tenth that is held out where there is no dev data", &S::splitSeed, 0,
         4294967295},
        {"train-examples", "Training examples", "Size of the seed's subset of the training data; 0 is all",
         &S::trainExamples, 0, billion},
        {"annotations", "Annotations", "How many training examples keep their state; 0 is all", &S::annotations, 0,
         billion},
        {"spread-annotations", "Spread annotations",
         "Take the annotations from as many transcripts as possible, and not from the first few",
         &S::spreadAnnotations},
        {"augment", "Augment", "Vary each training transcript where the domain can, such as by swapping colours",
         &S::augment},
        {"recombine", "Recombine",
         "Share of examples that Alchemy's simulator makes anew from the training data's instructions", &S::recombine,
         0, 1},
        {"judged-samples", "Judged samples",
         "Sentences that the model writes for each example, and learns from by the judge's verdicts; 0 is none",
         &S::judgedSamples, 0, 64},
        {"judged-weight", "Weight of judged samples",
         "Of their loss beside the method's own; a higher one gives safer and less varied sentences", &S::judgedWeight,
         1e-6, 100},

        {"control",
         "Control",
         "entity-names for state-to-text; random-encoder or shuffled-labels for a probe; shuffled-states for the rest",
         &S::control,
         0,
         0,
         {controlNames.begin(), controlNames.begin() + static_cast<int>(Control::EqualSteps)}},
        {"probe-layer", "Probed network layer",
         "The network layer that a linear probe reads; 0 is the embeddings, and -1 the last", &S::probeLayer, -1, 1000},
        {"rounds", "Latent rounds", "How often latent imputes the missing states", &S::rounds, 1, 1000},
        {"round-epochs", "Epochs a round", "Of latent, unless the steps are set, which the rounds then share",
         &S::roundEpochs, 1, 1000},
        {"candidates", "Latent candidates", "States that latent samples for each example", &S::candidates, 1, 100},
        {"tiny-width", "Tiny width", "Hidden size of a new tiny model, a multiple of 16", &S::tinyWidth, 16, 1024},
        {"tiny-encoder-layers", "Tiny encoder layers", "Encoder depth of a new tiny model", &S::tinyEncoderLayers, 1,
         24},
        {"tiny-decoder-layers", "Tiny decoder layers", "Decoder depth of a new tiny or tiny-causal model",
         &S::tinyDecoderLayers, 1, 24},

        {"matching",
         "Matching",
         "loose ignores case, articles, spacing and final punctuation; auto is loose for prompts and tables",
         &S::matching,
         0,
         0,
         {"auto", "exact", "loose"}},
        {"shots", "Examples", "How many a prompt has, drawn from the training split by the seed", &S::shots, 0, 1000},
        {"annotated-shots", "Annotated examples",
         "How many of a scratchpad's keep their facts; -1 is all, or for its latent form half", &S::annotatedShots, -1,
         1000},
        {"instruction", "Instruction",
         R"(Of the prompt for states; {format} tells how facts are worded, \n is a line break, and none is none)",
         &S::instruction},
        {"layout", "Layout", "Of an example in that prompt; it holds {text} and ends with {answer}", &S::layout},
        {"sentence-instruction", "Sentence instruction", "Of the prompt for the next sentence",
         &S::sentenceInstruction},
        {"sentence-layout", "Sentence layout", "Of an example in that prompt", &S::sentenceLayout},
        {"prompt-format",
         "Prompt format",
         "auto is chat where the model or the server has that",
         &S::promptFormat,
         0,
         0,
         {"auto", "plain", "chat"}},
        {"answer-tokens", "Answer tokens", "The most that a prompted state may take; 0 goes by the training data",
         &S::answerTokens, 0, 100'000},
        {"served-model", "Served model", "Its name on the server; auto is the only one there", &S::servedModel},
        {"key-variable", "Key variable",
         "The environment variable with the server's key; auto is STATELENS_API_KEY, or OPENAI_API_KEY for OpenAI and "
         "for this machine",
         &S::keyVariable},
        {"requests-at-once", "Requests at once", "To the server", &S::requestsAtOnce, 1, 256, {}, mayChangeOnResume},
        {"request-seconds",
         "Request time limit",
         "Seconds that the server may take to answer",
         &S::requestSeconds,
         1,
         86'400,
         {},
         mayChangeOnResume},
        {"retries", "Retries", "How often a failed request is repeated", &S::retries, 0, 100, {}, mayChangeOnResume},
        {"first-step", "First step",
         "The number that imported answers give a transcript's first step; -1 finds out whether that is 0 or 1",
         &S::firstStep, -1, 1},

        {"precision",
         "Precision",
         "auto takes bf16 for large models on devices with instructions for it; tf32 is a faster fp32 on GPUs",
         &S::precision,
         0,
         0,
         {"auto", "fp32", "tf32", "bf16"},
         mayChangeOnResume},
        {"device", "Device", "auto, cpu, cuda or cuda:N", &S::device, 0, 0, {}, mayChangeOnResume},
        {"log-every",
         "Log interval",
         "Steps between logged training losses",
         &S::logEvery,
         1,
         billion,
         {},
         mayChangeOnResume},
        {"checkpoint-seconds",
         "Checkpoint interval",
         "Seconds between checkpoints",
         &S::checkpointSeconds,
         0,
         billion,
         {},
         mayChangeOnResume},
        {"encoding-cache-mb",
         "Encoding cache (MB)",
         "Memory in which a probe keeps its frozen encoder's results",
         &S::encodingCacheMb,
         0,
         1e7,
         {},
         mayChangeOnResume},
    };
    return fields;
}

Json parseSetting(const SettingField& field, const std::string& text) {
    if (std::holds_alternative<std::int64_t S::*>(field.member)) {
        return parseInteger(field.name, text);
    }
    if (std::holds_alternative<double S::*>(field.member)) {
        return parseReal(field.name, text);
    }
    if (!std::holds_alternative<bool S::*>(field.member)) {
        return text;
    }
    if (text != "true" && text != "false") {
        throw UsageError(concat(field.name, " must be true or false, not \"", text, '"'));
    }
    return text == "true";
}

SourceKind sourceOf(const TrainingSettings& settings) {
    return controlNamed(settings.control) == Control::EntityNames ? SourceKind::EntityNames
                                                                  : methodNamed(settings.method).source;
}

bool asksTheJudge(const TrainingSettings& settings) {
    const Method& method = methodNamed(settings.method);
    return method.trains() && method.teachesText() && (settings.judgedSamples > 0 || settings.selectBy == "coherence");
}

const std::string& usualModelFor(const std::string& method) {
    return methodNamed(method).kind == MethodKind::Prompted ? usualPromptedModel : tinyModel;
}

bool isForServers(const std::string& setting) {
    static const std::set<std::string> names{"served-model", "key-variable", "requests-at-once", "request-seconds",
                                             "retries"};
    return names.contains(setting);
}

bool belongsTo(const std::string& setting, const Method& method) {
    static const std::set<std::string> ofAll{"method", "model", "layer", "matching"};
    static const std::set<std::string> ofModels{"seed", "split-seed", "device"};
    static const std::set<std::string> ofPrompts{"shots",           "instruction",   "layout",
                                                 "sentence-layout", "prompt-format", "answer-tokens"};
    const bool isPrompted = method.kind == MethodKind::Prompted;
    if (ofAll.contains(setting) || ofModels.contains(setting)) {
        return ofAll.contains(setting) || method.kind != MethodKind::Imported;
    }
    if (ofPrompts.contains(setting) || isForServers(setting)) {
        return isPrompted;
    }
    if (setting == "sentence-instruction" || setting == "annotated-shots") {
        return isPrompted && method.usesScratchpad == (setting == "annotated-shots");
    }
    if (setting == "first-step") {
        return method.kind == MethodKind::Imported;
    }
    return method.trains() || (setting == "candidates" && method.imputesExamples);
}

bool bearsOn(const std::string& setting, const Method& method, bool isNewModel) {
    if (!method.trains() || !belongsTo(setting, method)) {
        return belongsTo(setting, method);
    }
    if (setting == "matching") {
        return method.stateTerm() != nullptr;
    }
    if (setting == "layer" || setting == "annotations" || setting == "spread-annotations" || setting == "state-order") {
        return method.needsStates();
    }
    if (setting == "rounds" || setting == "round-epochs" || setting == "candidates") {
        return method.imputesStates;
    }
    if (setting.starts_with("judged-")) {
        return method.teachesText();
    }
    if (setting == "state-weight") {
        return method.usesMarkers();
    }
    if (setting == "lora-rank" || setting == "lora-alpha") {
        return !method.freezesEncoder;
    }
    if (setting == "probe-layer") {
        return method.isLinear();
    }
    return isNewModel || !setting.starts_with("tiny-");
}

std::vector<std::string> changedSettings(const TrainingSettings& settings, const TrainingSettings& defaults) {
    std::vector<std::string> names;
    for (const SettingField& field : settingFields()) {
        if (std::visit([&](auto member) { return settings.*member != defaults.*member; }, field.member)) {
            names.push_back(field.name);
        }
    }
    return names;
}

void validate(const TrainingSettings& settings) {
    for (const SettingField& field : settingFields()) {
        std::visit([&](auto member) { checkValue(field, settings.*member); }, field.member);
    }
    if (settings.dropout < 0 && settings.dropout != -1) {
        throw UsageError(concat("dropout must be from 0 to 0.9, or -1 for the model's own, not ", settings.dropout));
    }
    const Method& method = methodNamed(settings.method);
    const Control control = controlNamed(settings.control);
    if (!appliesTo(control, method)) {
        throw UsageError(concat("the control ", settings.control, " does not apply to ", method.name));
    }
    if (settings.recombine > 0 && (settings.annotations > 0 || method.imputesStates || shufflesStates(control))) {
        throw UsageError(
            "recombine gives examples their true states, which would undo annotations, latent or shuffling");
    }
    validateJudging(settings);
    if (isServerAddress(settings.model) && method.kind != MethodKind::Prompted) {
        throw UsageError(
            concat("a served model can only be prompted, so ", method.name, " does not apply; take the method prompt"));
    }
    // The address is stored with the run and shown in messages, so this does not quote it.
    if (isServerAddress(settings.model) && settings.model.find_first_of("@?# \t\r\n") != std::string::npos) {
        throw UsageError(
            "a server's address must hold no user, password, query or blank; put its key into STATELENS_API_KEY");
    }
    if (settings.keyVariable != automatic &&
        settings.keyVariable.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != std::string::npos) {
        throw UsageError("key-variable is the name of an environment variable, in capitals, and not the key itself");
    }
    if (method.usesScratchpad && settings.annotatedShots > settings.shots) {
        throw UsageError(concat("annotated-shots is ", settings.annotatedShots, ", but the prompt has only ",
                                settings.shots, " shots"));
    }
    if (settings.tinyWidth % 16 != 0) {
        throw UsageError(concat("tiny-width must be a multiple of 16, not ", settings.tinyWidth));
    }
}

Json toJson(const TrainingSettings& settings) {
    Json json;
    for (const SettingField& field : settingFields()) {
        std::visit([&](auto member) { json[field.name] = settings.*member; }, field.member);
    }
    return json;
}

TrainingSettings settingsFromJson(const Json& json, TrainingSettings base) {
    for (const auto& item : json.items()) {
        const auto field = std::ranges::find(settingFields(), item.key(), &SettingField::name);
        if (field == settingFields().end()) {
            throw UsageError(concat("there is no setting \"", item.key(), "\""));
        }
        if (std::holds_alternative<std::int64_t S::*>(field->member)) {
            requireWholeNumber(field->name, item.value());
        }
        try {
            std::visit([&](auto member) { item.value().get_to(base.*member); }, field->member);
        } catch (const Json::exception& failure) {
            throw UsageError(concat(item.key(), ": ", describe(failure)));
        }
    }
    return base;
}

} // namespace statelens
