#include "command.h"
#include "console.h"

#include "support/version.h"

#include <memory>

namespace statelens::cli {
namespace {

/// "-o" and "--output" of "-o,--output"; nothing for a positional argument.
std::vector<std::string> flagsOf(const Option& option) {
    std::vector<std::string> flags;
    for (const std::string_view name : split(option.names, ",")) {
        if (contains(name, "-")) {
            flags.emplace_back(name.substr(name.find('-')));
        }
    }
    return flags;
}

std::string roff(const std::string& text) {
    return "\\&" + replaced(replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq"), "\n", "\n\\&");
}

std::string manualPage(const std::vector<Command>& commands) {
    std::string page = concat(".TH STATELENS-CLI 1 \"\" \"StateLens ", version(),
                              "\"\n.SH NAME\nstatelens\\-cli \\- ask whether a language model keeps track of the world "
                              "that a text describes\n"
                              ".SH SYNOPSIS\n.B statelens\\-cli\n.I COMMAND\n.RI [ OPTION ]...\n.SH COMMANDS\n");
    for (const Command& command : commands) {
        page += concat(".SS ", command.name, "\n", roff(command.summary), ".\n.PP\n.EX\n",
                       roff(concat("statelens-cli ", command.name, " ", command.example)), "\n.EE\n");
        for (const Option& option : command.options) {
            const std::string flags = join(flagsOf(option), ", ");
            // A long list of choices has to be able to break over lines.
            const std::string value = replaced(option.valueName, "|", " | ");
            page += concat(".TP\n\\fB", roff(flags), "\\fR \\fI", roff(value), "\\fR\n", roff(option.help),
                           option.required ? " (required)" : "", "\n");
        }
    }
    return page + ".SH EXIT STATUS\n0 when done, 1 on failure or interruption, and 2 for wrong usage.\n.SH SEE "
                  "ALSO\n.BR statelens (1)\n";
}

std::string bashCompletion(const std::vector<Command>& commands) {
    std::vector<std::string> names;
    std::string values;
    std::string words;
    for (const Command& command : commands) {
        names.push_back(command.name);
        std::string flags = "--help";
        for (const Option& option : command.options) {
            const std::string choices = contains(option.valueName, "|") ? replaced(option.valueName, "|", " ") : "";
            for (const std::string& flag : flagsOf(option).empty() ? std::vector{command.name} : flagsOf(option)) {
                flags += flag == command.name ? "" : " " + flag;
                values +=
                    choices.empty() ? "" : concat("    '", command.name, " ", flag, " '*) words='", choices, "' ;;\n");
            }
        }
        words += concat("    '", command.name, " '*' -'*) words='", flags, "' ;;\n");
    }
    return concat("_statelens_cli() {\n    local words=\n    case \"${COMP_WORDS[1]} $3 $2\" in\n", values, words,
                  "    esac\n    ((COMP_CWORD > 1)) || words='", join(names, " "),
                  "'\n    COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}\ncomplete -o default -F _statelens_cli "
                  "statelens-cli\n");
}

} // namespace

Command documentationCommand(const std::vector<Command>& commands) {
    const auto kind = std::make_shared<std::string>();
    return {
        "documentation",
        "Print the manual page, or the script that completes commands in bash",
        "bash > ~/.local/share/bash-completion/completions/statelens-cli",
        {required(choice("KIND", {"man", "bash"}, *kind, "zsh reads the script after bashcompinit"))},
        [kind, &commands](const Task&) { print(*kind == "man" ? manualPage(commands) : bashCompletion(commands)); }};
}

} // namespace statelens::cli
