#pragma once

#include "support/task.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace statelens::cli {

/// A flag such as "--seed" or "-o,--output", or a positional argument such as "PATH".
struct Option {
    std::string names;
    std::string help;
    /// Takes the text given, or throws a UsageError. A switch gives "true" or "false".
    std::function<void(const std::string&)> take;
    std::string valueName; ///< empty for a switch
    bool required = false;
    std::string group = "Options";
    bool repeats = false; ///< `take` is called for each value
};

struct Command {
    std::string name;
    std::string summary;
    std::string example;
    std::vector<Option> options;
    /// Owns what the options write to.
    std::function<void(const Task&)> run;
};

Option text(std::string names, std::string valueName, std::string& target, std::string help);
Option choice(std::string names, std::vector<std::string> choices, std::string& target, std::string help);
Option number(std::string names, std::int64_t& target, std::int64_t least, std::int64_t most, std::string help);
Option real(std::string names, double& target, double least, double most, std::string help);
Option toggle(std::string names, bool& target, std::string help);
Option required(Option option);
/// Adds the options under a heading of the help.
void addGroup(Command& command, const std::string& group, std::vector<Option> options);

Command inspectCommand();
Command inputCommand();
Command dataSetsCommand();
Command convertCommand();
Command generateCommand();
Command wordingCommand();
Command judgeCommand();
Command trainCommand();
Command describeCommand();
Command evaluateCommand();
Command predictCommand();
Command importCommand();
Command promptCommand();
Command compareRunsCommand();
Command errorsCommand();
Command compareCommand();
Command spliceCommand();
Command insideCommand();
Command pairsCommand();
Command patchCommand();
Command tokenizeCommand();
Command scoreCommand();
Command completeCommand();
Command studyCommand();
Command tourCommand();
Command exampleCommand();
/// What that command does. Each of the two programs links its own from app/example.
void writeExample(const std::string& folder, const Task& task);
Command workCommand();
Command runCommand();
Command serveCommand();
Command doctorCommand();
/// The commands must outlive it.
Command documentationCommand(const std::vector<Command>& commands);

} // namespace statelens::cli
