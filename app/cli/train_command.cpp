#include "console.h"
#include "inputs.h"
#include "launching.h"

#include "hub/model_hub.h"
#include "support/process.h"
#include "training/method.h"
#include "training/setting_checks.h"
#include "training/train.h"

#include "answers/make_run.h"
#include "answers/served/server.h"
#include "support/files.h"
#include "support/text_file.h"
#include "training/model_outlook.h"
#include <memory>
#include <set>

namespace statelens::cli {
namespace {

struct TrainArguments {
    std::string train;
    std::string dev;
    std::string out;
    std::string from;
    std::string recipe;
    LaunchChoice launch;
    ReadOptions reading;
    Json settings = Json::object(); ///< only those that were given
};

Option optionFor(const SettingField& field, Json& settings) {
    Option option{.names = "--" + field.name,
                  .help = field.help,
                  .take = [&](const std::string& value) { settings[field.name] = parseSetting(field, value); },
                  .group = "Settings (the recipe gives their defaults)"};
    if (std::holds_alternative<bool TrainingSettings::*>(field.member)) {
        option.names += ",!--no-" + field.name;
    } else if (std::holds_alternative<std::string TrainingSettings::*>(field.member)) {
        option.valueName = field.choices.empty() ? "NAME" : join(field.choices, "|");
    } else {
        option.valueName = std::holds_alternative<double TrainingSettings::*>(field.member) ? "X" : "N";
    }
    if (field.name == "method" || field.name == "model") {
        option.group = "Options";
        option.required = field.name == "method";
    }
    return option;
}

TrainingSettings settingsOf(const TrainArguments& given) {
    Json chosen = given.settings;
    if (!given.from.empty()) {
        // This also refuses a folder that is not a run, which would otherwise be taken for a model's name.
        RunFolder(given.from).read();
        chosen["model"] = (std::filesystem::path(".") / given.from).string();
    }
    return settingsFromJson(chosen, defaultSettings(chosen.at("method"),
                                                    chosen.value("model", usualModelFor(chosen.at("method"))),
                                                    given.recipe, asksForAdapter(chosen)));
}

void printEnd(const RunFolder& run) {
    const RunRecord record = run.read();
    if (!methodNamed(record.settings.method).trains()) {
        print(printable(record.message + "\n"));
        return;
    }
    const std::string place =
        run.modelSaved() ? "in " + run.model().string()
                         : concat("on the host. statelens-cli run fetch ", shellWord(run.path()), " brings them here");
    print(concat(record.message, " The weights of step ", record.bestStep, " are ", place, "\n"));
}

void trainHere(const TrainingRequest& request, const Task& task) {
    try {
        Work(RunFolder(request.out)).clearFailures();
        makeRun(request, locateWholeModel, task);
    } catch (const Cancelled&) {
        task.notice("Repeat the command to resume.");
        throw;
    }
}

void trainRun(const TrainArguments& given, const Task& task) {
    TrainingRequest request{given.train, given.dev.empty() ? given.train : given.dev, given.out, settingsOf(given),
                            given.reading};
    requirePossibleRun(request.settings);
    // Whoever types a server's address agrees to it.
    agreeToServer(RunFolder(request.out), request.settings);
    // A run that has begun is resumed by its original command, whatever that says.
    if (!RunFolder(request.out).exists()) {
        std::vector<std::string> chosen;
        for (const auto& item : given.settings.items()) {
            chosen.push_back(item.key());
        }
        addWarning(request.warnings, checkChosenSettings(request.settings, chosen));
    }
    LaunchChoice choice = given.launch;
    choice.given.device = request.settings.device;
    choice.applyEffort();
    const RunFolder run(request.out);
    const std::optional<Launch> stored = storedLaunch(Work(run));
    const Launch launch = choice.resolve(stored);
    if (!launch.usesSlurm() && choice.given.slurm != SlurmOptions()) {
        throw UsageError("Slurm's options go with --on slurm or --on ssh");
    }
    const bool isLaunched = stored || launch.place != Launch::Place::Here;
    const bool isFinished = run.isFinished() && !run.hasLostWeights();
    if (!isFinished) {
        fetchLatestWeights(RunFolder(request.settings.model), task);
    }
    // A finished run has nothing to be launched for, and makeRun() only checks that it is the one asked for.
    if (isFinished || !isLaunched) {
        trainHere(request, task);
    } else if (!launchWork(Work::storeRequest(request, task), choice, task)) {
        return;
    }
    // A run that trains here has told its warnings at its start.
    if (isFinished || isLaunched) {
        announce(run.read().warnings, task);
    }
    printEnd(run);
}

std::string methodList() {
    std::string list = "\n\nMethods:";
    for (const Method& method : methods()) {
        list += concat("\n  ", method.name, std::string(19 - method.name.size(), ' '), method.summary);
    }
    return list;
}

} // namespace

Command trainCommand() {
    const auto given = std::make_shared<TrainArguments>();
    Command command{
        "train",
        "Train or prompt a model, into a run folder; repeating the command resumes it",
        "--train alchemy-train.tsv --dev alchemy-dev.tsv --model tiny --method multitask --out run" + methodList(),
        {required(text("--train", "PATH", given->train, "The transcripts to learn from")),
         text("--dev", "PATH", given->dev, "The transcripts that pick the best weights; by default a tenth of --train"),
         required(text("--out", "RUN", given->out, "The run folder")),
         text("--from", "RUN", given->from, "Start from this run's model, whatever --model says"),
         choice(
             "--recipe", recipeNames(), given->recipe,
             "Defaults for the settings: laptop for tiny models, lora with --lora-rank, otherwise the method's paper"),
         threadsOption(given->launch.given.threads)},
        [given](const Task& task) { trainRun(*given, task); }};
    addReadOptions(command, given->reading);
    given->launch.addPlaceOptions(command);
    for (const SettingField& field : settingFields()) {
        command.options.push_back(optionFor(field, given->settings));
    }
    return command;
}

Command importCommand() {
    const auto given = std::make_shared<TrainArguments>();
    const auto file = std::make_shared<std::string>();
    Command command{"import",
                    "Make a run of answers from elsewhere: predict's lines, or a table",
                    "answers.csv --data test.csv --out run\n\nA table has the columns transcript, step, entity, "
                    "attribute and value, "
                    "and may have sentence, state and probability.",
                    {required(text("FILE", "FILE", *file, "The answers; - is standard input")),
                     required(text("--data", "PATH", given->dev, "The transcripts that they are about")),
                     required(text("--out", "RUN", given->out, "The run folder")),
                     text("--train", "PATH", given->train,
                          "The transcripts whose commonest states are the trivial baselines; by default --data")},
                    [given, file](const Task& task) {
                        // A pipe can be read only once, and the answers are also hashed.
                        const TemporaryFolder scratch;
                        std::filesystem::path answers = inputPath(*file);
                        if (std::filesystem::is_other(answers) || *file == "-") {
                            answers = scratch.path() / "standard-input";
                            writeFileAtomically(answers, readTextFile(inputPath(*file)));
                        }
                        given->settings.update({{"method", "imported"}, {"model", answers.string()}});
                        given->train = given->train.empty() ? given->dev : given->train;
                        trainRun(*given, task);
                    }};
    addReadOptions(command, given->reading);
    for (const SettingField& field : settingFields()) {
        if (field.name != "method" && field.name != "model" && belongsTo(field.name, methodNamed("imported"))) {
            command.options.emplace_back(optionFor(field, given->settings)).group = "Options";
        }
    }
    return command;
}

Command describeCommand() {
    const auto given = std::make_shared<TrainArguments>();
    const auto asJson = std::make_shared<bool>(false);
    Command command{"describe",
                    "Say a model's family, its download and the memory that a run of it needs",
                    "--model HuggingFaceTB/SmolLM2-135M --method multitask --lora-rank 8",
                    {toggle("--json", *asJson, "Print one JSON object")},
                    [given, asJson](const Task& task) {
                        given->settings.emplace("method", "multitask");
                        const TrainingSettings settings = settingsOf(*given);
                        requirePossibleSettings(settings);
                        const ModelOutlook outlook = outlookOf(settings, task);
                        announce(outlook.warnings, task);
                        print(*asJson ? toJsonLine(toJson(outlook)) : describe(outlook) + "\n");
                    }};
    const std::set<std::string> affectingMemory{"model", "method", "lora-rank", "batch-size", "precision", "device"};
    for (const SettingField& field : settingFields()) {
        if (affectingMemory.contains(field.name)) {
            command.options.emplace_back(optionFor(field, given->settings)).required = field.name == "model";
        }
    }
    return command;
}

} // namespace statelens::cli
