#include "inputs.h"

#include "formats/formats.h"
#include "training/language_model.h"

namespace statelens::cli {

std::filesystem::path inputPath(const std::string& argument) {
    return argument == "-" ? "/dev/stdin" : argument;
}

Corpus loadCorpus(const std::string& argument, const Task& task) {
    Corpus corpus = readCorpus(inputPath(argument), task);
    for (const std::string& warning : corpus.warnings) {
        task.notice("warning: " + warning);
    }
    return corpus;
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
    command.options.push_back(choice("--precision", {"fp32", "bf16", "auto"}, precision, "fp32 by default"));
    command.options.push_back(threadsOption(threads));
}

Compute ComputeChoice::resolve(const std::filesystem::path& modelFolder) const {
    useThreads(threads);
    return chooseCompute(device, precision, modelFolder);
}

Option threadsOption(std::int64_t& threads) {
    return number("--threads", threads, 1, 1024, "CPU threads; by default one for each core");
}

void useThreads(std::int64_t threads) {
    if (threads > 0) {
        setCpuThreads(static_cast<int>(threads));
    }
}

} // namespace statelens::cli
