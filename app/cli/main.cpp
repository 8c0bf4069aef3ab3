#include "command.h"
#include "console.h"

#include "formats/formats.h"
#include "support/version.h"

#include <CLI/CLI.hpp>

namespace statelens::cli {
namespace {

enum ExitStatus { Done = 0, Failed = 1, WrongUsage = 2 };

void declare(CLI::App& program, const Command& command) {
    CLI::App* parser = program.add_subcommand(command.name, command.summary);
    parser->footer("Example:\n  statelens-cli " + command.name + " " + command.example);
    for (const Option& option : command.options) {
        if (option.repeats) {
            const auto takeEach = [&option](const std::vector<std::string>& values) {
                std::ranges::for_each(values, option.take);
            };
            parser->add_option_function<std::vector<std::string>>(option.names, takeEach, option.help)
                ->required(option.required);
            continue;
        }
        const auto takeSwitch = [&option](std::int64_t count) { option.take(count > 0 ? "true" : "false"); };
        CLI::Option* declared = option.valueName.empty()
                                    ? parser->add_flag_function(option.names, takeSwitch, option.help)
                                    : parser->add_option_function<std::string>(option.names, option.take, option.help)
                                          ->type_name(option.valueName);
        declared->required(option.required)->group(option.group)->take_last();
    }
}

int runProgram(int argumentCount, char** arguments) {
    const Interruption interruption;
    Console console;
    std::vector<Command> commands{
        inspectCommand(),  inputCommand(),       convertCommand(),  generateCommand(), wordingCommand(),
        dataSetsCommand(), trainCommand(),       importCommand(),   promptCommand(),   evaluateCommand(),
        predictCommand(),  compareRunsCommand(), errorsCommand(),   compareCommand(),  spliceCommand(),
        insideCommand(),   pairsCommand(),       patchCommand(),    judgeCommand(),    tokenizeCommand(),
        scoreCommand(),    completeCommand(),    describeCommand(), studyCommand(),    tourCommand(),
        exampleCommand(),  runCommand(),         workCommand(),     serveCommand(),    doctorCommand()};
    commands.push_back(documentationCommand(commands));
    CLI::App program("Does a language model keep track of the world that a text describes?", "statelens-cli");
    program.set_version_flag("--version", concat("StateLens ", version()));
    program.require_subcommand(0, 1);
    program.get_formatter()->column_width(32);
    program.footer("Results go to standard output, progress to standard error.\n"
                   "Exit status: 0 done, 1 failed, 2 wrong usage. See statelens-cli COMMAND --help.");
    for (const Command& command : commands) {
        declare(program, command);
    }
    try {
        program.parse(argumentCount, arguments);
        const auto chosen =
            std::ranges::find_if(commands, [&](const Command& one) { return program.got_subcommand(one.name); });
        if (chosen == commands.end()) {
            console.say(program.help());
            return WrongUsage;
        }
        chosen->run({interruption.token(), [&](const Progress& progress) { console.show(progress); },
                     [&](const std::string& notice) { console.say(notice); }});
        return Done;
    } catch (const CLI::ParseError& failure) {
        return program.exit(failure) == 0 ? Done : WrongUsage;
    } catch (const UsageError& failure) {
        console.say(concat("error: ", failure.what()));
        return WrongUsage;
    } catch (const BadRecords& failure) {
        console.say(concat("error: ", failure.what(), "\nAdd --skip-bad to go on without the bad records."));
    } catch (const UnmappedTable& failure) {
        console.say(concat("error: ", failure.what(),
                           "\nName them with --columns, as in --columns transcript=story,text=sentence"));
    } catch (const Cancelled&) {
        console.say("Stopped.");
    } catch (const std::exception& failure) {
        console.say(concat("error: ", failure.what()));
    }
    return Failed;
}

} // namespace
} // namespace statelens::cli

int main(int argumentCount, char** arguments) {
    return statelens::cli::runProgram(argumentCount, arguments);
}
