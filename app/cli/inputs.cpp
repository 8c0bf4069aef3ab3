#include "inputs.h"

#include "evaluation/evaluate.h"
#include "formats/table.h"
#include "runners/runner.h"
#include "training/language_model.h"

namespace statelens::cli {

std::filesystem::path inputPath(const std::string& argument) {
    return argument == "-" ? "/dev/stdin" : argument;
}

Option pathOption(std::string& path) {
    return required(
        text("PATH", "PATH", path, "A file or folder of transcripts in any supported format; - is standard input"));
}

void addReadOptions(Command& command, ReadOptions& options) {
    const auto takeColumns = [&options](const std::string& list) {
        for (const std::string_view item : split(list, ",")) {
            const std::string role = asciiLower(trim(item.substr(0, item.find('='))));
            if (!contains(item, "=") || (std::ranges::count(columnRoles(), role) == 0 && role != statesRole)) {
                throw UsageError(concat("--columns takes ROLE=NAME pairs, where ROLE is one of ",
                                        join(columnRoles(), ", "), " and ", statesRole));
            }
            options.columns[role] = trim(item.substr(item.find('=') + 1));
        }
    };
    command.options.push_back(
        {"--columns",
         "Your own names of columns or JSON keys, as in transcript=story,text=sentence; ROLE= says that there is none",
         takeColumns, "ROLE=NAME,..."});
    command.options.push_back(
        {"--world", "They belong to the world in this folder, or to blocks or boxes, whose rules fill in their states",
         [&options](const std::string& place) { options.world = openWorldOfTranscripts(place); }, "DIR"});
    // A command that writes several formats keeps --format for that.
    const bool hasFormat = std::ranges::count(command.options, "--format", &Option::names) > 0;
    command.options.push_back(choice(hasFormat ? "--read-as" : "--read-as,--format", formatNames(), options.format,
                                     "The transcripts' format; by default each file's content tells"));
    command.options.push_back(text("--encoding", "NAME", options.encoding,
                                   "The transcripts' encoding, such as windows-1252 or utf-16; UTF-8 by default"));
    command.options.push_back(toggle("--skip-bad", options.skipBadRecords, "Leave out records that cannot be read"));
}

Corpus loadCorpus(const std::string& argument, const ReadOptions& options, const Task& task) {
    Corpus corpus = readCorpus(inputPath(argument), task, options);
    announce(corpus.warnings, task);
    return corpus;
}

Corpus loadDataFor(const RunRecord& record, const std::string& argument, const std::string& split,
                   const ReadOptions& options, const Task& task) {
    Corpus corpus = readCorpus(inputPath(argument), task, options);
    try {
        corpus = selectEvaluationSplit(std::move(corpus), split, record, task);
        requireDomainOf(record, corpus);
    } catch (const Error& failure) {
        throw FileError(argument, failure.what());
    }
    return corpus;
}

RunFolder runWithWeights(const std::string& folder, const Task& task) {
    RunFolder run(folder);
    fetchLatestWeights(run, task);
    return run;
}

const Json& fieldOf(const Json& line, const std::string& name) {
    if (!line.contains(name)) {
        throw Error(concat("each line must be an object with \"", name, "\""));
    }
    return line[name];
}

std::string textField(const Json& line, const std::string& name) {
    const Json& field = fieldOf(line, name);
    if (!field.is_string()) {
        throw Error(concat("\"", name, "\" must be a string"));
    }
    return field;
}

void ComputeChoice::addOptionsTo(Command& command) {
    command.options.push_back(text("--device", "NAME", device, "auto (the default), cpu, cuda or cuda:N"));
    command.options.push_back(choice("--precision", {"fp32", "tf32", "bf16", "auto"}, precision, "fp32 by default"));
    command.options.push_back(threadsOption(threads));
}

Compute ComputeChoice::resolve(const std::filesystem::path& modelFolder, const Task& task) const {
    useThreads(threads);
    return chooseCompute(device, precision, modelFolder, task);
}

void AskingChoice::addOptionsTo(Command& command) {
    command.options.push_back(
        choice("--matching", {"exact", "loose"}, matching,
               "loose ignores case, articles, spacing and final punctuation; by default the run's own"));
    compute.addOptionsTo(command);
}

std::unique_ptr<Predictor> AskingChoice::open(const RunFolder& run, const Task& task) const {
    useThreads(compute.threads);
    return openPredictor(run, {compute.device, compute.precision, matchingNamed(matching)}, task);
}

Option threadsOption(std::int64_t& threads) {
    return number("--threads", threads, 1, 1024, "CPU threads; by default one for each core");
}

void useThreads(std::int64_t threads) {
    if (threads > 0) {
        setCpuThreads(static_cast<int>(threads));
    }
}

std::filesystem::path folderOfModel(const std::string& model, ModelFiles files, const Task& task) {
    if (isTiny(model)) {
        throw UsageError(model + " learns its tokenizer and weights from a corpus; train it, and name the run");
    }
    const RunFolder run = runWithWeights(model, task);
    return run.exists() ? run.savedModel() : locateModel(model, files, task);
}

LanguageModel loadNamedModel(const std::string& model, const ComputeChoice& compute, const Task& task) {
    const auto folder = folderOfModel(model, ModelFiles::All, task);
    return LanguageModel::load(folder, compute.resolve(folder, task), task);
}

} // namespace statelens::cli
