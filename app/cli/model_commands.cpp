#include "console.h"
#include "inputs.h"

#include "hub/model_hub.h"
#include "training/language_model.h"

#include "training/adapter_base.h"
#include "training/given_texts.h"
#include <memory>

namespace statelens::cli {
namespace {

struct ModelArguments {
    std::string model;
    std::string file;
    std::int64_t maxTokens = 64;
    ComputeChoice compute;
};

struct Question {
    TokenIds source;
    std::vector<TokenIds> candidates;
};

std::vector<Option> modelOptions(ModelArguments& given, const std::string& lineShape) {
    return {required(text("--model", "MODEL", given.model, "A Hugging Face name, a model folder or a run folder")),
            required(text("FILE", "FILE", given.file, "Lines of " + lineShape + "; - is standard input"))};
}

std::vector<Question> readQuestions(const ModelArguments& given, const LanguageModel& language, bool withCandidates) {
    std::vector<Question> questions;
    forEachJsonLine(inputPath(given.file), [&](const Json& line) {
        Question question{contextTokens(language, textField(line, "context"))};
        const Json& candidates = withCandidates ? fieldOf(line, "candidates") : Json::array();
        if (!candidates.is_array() || !std::ranges::all_of(candidates, &Json::is_string)) {
            throw Error("\"candidates\" must be a list of strings");
        }
        for (const Json& candidate : candidates) {
            question.candidates.push_back(candidateTokens(language, question.source, candidate));
        }
        questions.push_back(std::move(question));
    });
    return questions;
}

/// Calls `answer` with as many questions at a time as keeps products efficient and memory small.
void inBatches(const std::vector<Question>& questions, const Model& model, const Task& task,
               const std::function<void(std::span<const Question>, const Contexts&)>& answer) {
    constexpr std::size_t mostTokens = 4096;
    for (std::size_t first = 0; first < questions.size();) {
        task.advance({"Computing", static_cast<std::int64_t>(first), std::ssize(questions)});
        model.withinMemory(task, [&] {
            const std::size_t tokensAtOnce = model.atOnce(mostTokens);
            std::vector<TokenIds> sources;
            for (std::size_t tokens = 0; tokens < tokensAtOnce && first + sources.size() < questions.size();) {
                const Question& question = questions[first + sources.size()];
                sources.push_back(question.source);
                tokens += question.source.size();
                for (const TokenIds& candidate : question.candidates) {
                    tokens += candidate.size();
                }
            }
            answer(std::span(questions).subspan(first, sources.size()), model.read(sources, task.stop));
            first += sources.size();
        });
    }
}

void tokenizeLines(const ModelArguments& given, const Task& task) {
    const auto tokenizer =
        loadTokenizer(tokenizerFolderOf(folderOfModel(given.model, ModelFiles::Tokenizer, task), task));
    std::string output;
    forEachJsonLine(inputPath(given.file), [&](const Json& line) {
        throwIfStopped(task.stop);
        output += toJsonLine({{"ids", tokenizer->encode(textField(line, "text"))}});
    });
    print(output);
}

void scoreLines(const ModelArguments& given, const Task& task) {
    const LanguageModel language = loadNamedModel(given.model, given.compute, task);
    inBatches(readQuestions(given, language, true), language.model, task,
              [&](std::span<const Question> batch, const Contexts& contexts) {
                  std::vector<CandidateSet> sets;
                  for (const Question& question : batch) {
                      sets.push_back({sets.size(), {}, question.candidates});
                  }
                  for (const auto& scores : language.model.score(contexts, sets, {.stop = task.stop})) {
                      print(toJsonLine({{"logprobs", scores}}));
                  }
              });
}

void completeLines(const ModelArguments& given, const Task& task) {
    const LanguageModel language = loadNamedModel(given.model, given.compute, task);
    const GenerationOptions greedy{.maxTokens = static_cast<std::size_t>(given.maxTokens)};
    inBatches(readQuestions(given, language, false), language.model, task,
              [&](std::span<const Question> batch, const Contexts& contexts) {
                  std::vector<GenerationRequest> requests;
                  while (requests.size() < batch.size()) {
                      requests.push_back({requests.size()});
                  }
                  for (const TokenIds& ids : language.model.generate(contexts, requests, greedy, {.stop = task.stop})) {
                      print(toJsonLine({{"ids", ids}, {"text", language.codec.decode(ids)}}));
                  }
              });
}

} // namespace

Command tokenizeCommand() {
    const auto given = std::make_shared<ModelArguments>();
    return {"tokenize", "Print each text's token ids, special tokens included",
            "--model facebook/bart-base texts.jsonl", modelOptions(*given, R"({"text": TEXT})"),
            [given](const Task& task) { tokenizeLines(*given, task); }};
}

Command scoreCommand() {
    const auto given = std::make_shared<ModelArguments>();
    Command command{"score", "Print each candidate's summed log-probability given its context",
                    "--model facebook/bart-base questions.jsonl",
                    modelOptions(*given, R"({"context": TEXT, "candidates": [TEXT, ...]})"),
                    [given](const Task& task) { scoreLines(*given, task); }};
    given->compute.addOptionsTo(command);
    return command;
}

Command completeCommand() {
    const auto given = std::make_shared<ModelArguments>();
    Command command{"complete", "Print the model's greedy output for each context",
                    "--model google/flan-t5-small contexts.jsonl", modelOptions(*given, R"({"context": TEXT})"),
                    [given](const Task& task) { completeLines(*given, task); }};
    command.options.push_back(number("--max-tokens", given->maxTokens, 1, 1024, "The longest output; 64 by default"));
    given->compute.addOptionsTo(command);
    return command;
}

} // namespace statelens::cli
