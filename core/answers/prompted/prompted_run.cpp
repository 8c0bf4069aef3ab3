#include "answers/prompted/prompted_run.h"

#include "answers/prompted/latent_notes.h"
#include "answers/prompted/model_opening.h"
#include "answers/prompted/prompt_codec.h"
#include "answers/served/server_survey.h"
#include "answers/untrained_run.h"
#include "training/adapter_base.h"
#include "training/run_identity.h"
#include "training/starting_model.h"
#include "training/training_texts.h"
#include <algorithm>

namespace statelens {
namespace {

/// Nothing where the prompt is to be plain.
std::optional<ChatFormat> chooseChatFormat(const TrainingSettings& settings, const std::filesystem::path& tokenizer,
                                           bool isDecoderOnly, Warnings& warnings) {
    std::optional<ChatFormat> format;
    try {
        format = settings.promptFormat == "plain" || !isDecoderOnly ? std::nullopt : ChatFormat::of(tokenizer);
    } catch (const Error& failure) {
        const std::string cause = concat("The chat format of ", settings.model,
                                         " is not known: its template cannot be followed, since ", failure.what(), ".");
        if (settings.promptFormat == "chat") {
            throw Error(cause + " Take prompt-format plain, or serve the model and give its address.");
        }
        addWarning(warnings, {"unknown_chat_format", 1, cause + " It gets plain text, which it was not tuned on.",
                              "Serve the model and give its address, so that the server applies the format."});
    }
    if (!format && settings.promptFormat == "chat") {
        throw UsageError(concat("prompt-format is chat, but ", settings.model, " has no chat format; take plain"));
    }
    return format;
}

/// Finds the model and its format, without loading its weights.
void lookAtModel(RunRecord& record, DrawnPrompt& drawn, const ModelLocator& locateModel, const Task& task) {
    const TrainingSettings& settings = record.settings;
    const std::optional<RunFolder> parent = parentOf(settings);
    const std::filesystem::path folder = parent ? parent->savedModel() : locateModel(settings.model, task);
    const ModelDescription model = describeModelOrBase(folder, task);
    record.baseModel = parent ? parent->read().baseModel : settings.model;
    // The hub's cache names a model's folder after its commit.
    record.baseVersion =
        std::filesystem::is_directory(settings.model) ? fingerprintOfWeights(folder) : folder.filename().string();
    record.parameters = model.parameters;

    const std::filesystem::path tokenizer = tokenizerFolderOf(folder, task);
    std::optional<ChatFormat> chat = chooseChatFormat(settings, tokenizer, model.isDecoderOnly(), drawn.warnings);
    drawn.kit.isChat = chat.has_value();
    const TokenCodec tokens(loadTokenizer(tokenizer), model.maxLength, model.isDecoderOnly());
    const PromptCodec codec(tokens, std::move(chat));
    const Transcript shortest{.steps = {{"."}}};
    for (const Asked asked : {Asked::State, Asked::Sentence}) {
        const World& world = worldOf(record);
        const std::size_t answer = asked == Asked::State ? drawn.kit.stateTokens : world.longestSentence();
        if (codec.fit({drawn.kit, world, asked, shortest, 0, {}, answer}).tokens.empty()) {
            throw UsageError(concat("the instruction leaves no room for a context and an answer in the ",
                                    model.maxLength, " tokens of ", settings.model, "; shorten it"));
        }
    }
}

void lookAtServer(RunRecord& record, DrawnPrompt& drawn, const RunFolder& run, const TrainingData& data,
                  const Task& task) {
    task.notice(
        concat(describeDestination(record.settings), " ", describeRequests(record.settings, data.dev.items.size())));
    const ServerSurvey survey = surveyServer(run, record.settings, task);
    drawn.kit.isChat = survey.isChat;
    drawn.kit.server = survey.traits;
    record.baseModel = survey.traits.model;
    record.device = "server";
    record.abilities.whyNoSamples = survey.whyNoSamples;
    record.abilities.whyNoScores = survey.whyNoScores;
    const std::string& obstacle = survey.whyNoScores.empty() ? survey.whyNoSamples : survey.whyNoScores;
    if (methodNamed(record.settings.method).imputesExamples && !obstacle.empty()) {
        throw Error(concat(record.settings.method, " samples states and scores sentences under them, and ", obstacle));
    }
}

std::string summaryOf(const RunRecord& record, const PromptKit& kit) {
    return concat("It prompts ", record.baseModel, kit.server ? " at " + record.settings.model : "", " with ",
                  kit.examples.size(), kit.examples.size() == 1 ? " example, " : " examples, ",
                  kit.isChat ? "in its chat format." : "as plain text.");
}

/// How a server is talked to changes no answer, so a finished run takes such settings over.
RunRecord withRequestSettings(const RunFolder& run, RunRecord record, const TrainingSettings& wanted) {
    const TrainingSettings before = record.settings;
    record.settings.requestsAtOnce = wanted.requestsAtOnce;
    record.settings.requestSeconds = wanted.requestSeconds;
    record.settings.retries = wanted.retries;
    if (record.settings != before) {
        run.write(record);
    }
    return record;
}

} // namespace

RunRecord makePromptedRun(const TrainingRequest& request, const ModelLocator& locateModel, const Task& task) {
    const TrainingData data = loadTrainingData(request, task);
    const RunFolder run(request.out);
    RunRecord record = recordFor(request, data);
    if (std::optional<RunRecord> finished = findFinished(run, record)) {
        return withRequestSettings(run, std::move(*finished), request.settings);
    }
    DrawnPrompt drawn = drawPrompt(record.settings, data, task);
    record.abilities = {.writesText = true, .writesStateFirst = drawn.kit.isScratchpad, .states = StateFormat()};
    if (isServerAddress(record.settings.model)) {
        lookAtServer(record, drawn, run, data, task);
    } else {
        lookAtModel(record, drawn, locateModel, task);
    }
    record.annotations = std::ranges::count_if(
        drawn.kit.examples, [](const Passage& example) { return example.lines.back().facts.has_value(); });
    addWarnings(record.warnings, request.warnings);
    addWarnings(record.warnings, data.warnings);
    // Without examples the model sees none of the training data.
    const TrainingTexts texts = textsFor(record.settings, drawn.kit.examples.empty() ? TrainingData() : data, task);

    return storeUntrainedRun(run, std::move(record), data, task, [&](RunRecord& stored) {
        writeTrainingTexts(run, texts);
        writeAttributeValues(run, attributeValuesIn(data, task));
        stored.message = summaryOf(stored, drawn.kit);
        if (methodNamed(stored.settings.method).imputesExamples) {
            const auto model = openPromptedModel(run, stored, drawn.kit, {.device = stored.settings.device}, task);
            stored.message += " " + imputeNotes(drawn, *model, data, stored.settings, task);
        }
        addWarnings(stored.warnings, drawn.warnings);
        writePromptKit(run, drawn.kit);
    });
}

} // namespace statelens
