#include "command.h"

#include "support/numbers.h"

#include <algorithm>

namespace statelens::cli {
namespace {

template <typename Number>
Number within(const std::string& name, Number value, Number least, Number most) {
    if (!(value >= least && value <= most)) {
        throw UsageError(concat(name, " must be from ", least, " to ", most, ", not ", value));
    }
    return value;
}

} // namespace

Option text(std::string names, std::string valueName, std::string& target, std::string help) {
    const auto take = [&target, names](const std::string& value) {
        if (value.empty()) {
            throw UsageError(names + " must not be empty");
        }
        target = value;
    };
    return {std::move(names), std::move(help), take, std::move(valueName)};
}

Option choice(std::string names, std::vector<std::string> choices, std::string& target, std::string help) {
    std::string valueName = join(choices, "|");
    const auto take = [&target, names, choices = std::move(choices)](const std::string& value) {
        if (std::ranges::count(choices, value) == 0) {
            throw UsageError(concat(names, " must be one of ", join(choices, ", "), ", not \"", value, "\""));
        }
        target = value;
    };
    return {std::move(names), std::move(help), take, std::move(valueName)};
}

Option number(std::string names, std::int64_t& target, std::int64_t least, std::int64_t most, std::string help) {
    const auto take = [=, &target](const std::string& value) {
        target = within(names, parseInteger(names, value), least, most);
    };
    return {std::move(names), std::move(help), take, "N"};
}

Option real(std::string names, double& target, double least, double most, std::string help) {
    const auto take = [=, &target](const std::string& value) {
        target = within(names, parseReal(names, value), least, most);
    };
    return {std::move(names), std::move(help), take, "X"};
}

Option toggle(std::string names, bool& target, std::string help) {
    return {std::move(names), std::move(help), [&target](const std::string& value) { target = value == "true"; }};
}

Option required(Option option) {
    option.required = true;
    return option;
}

void addGroup(Command& command, const std::string& group, std::vector<Option> options) {
    for (Option& option : options) {
        option.group = group;
        command.options.push_back(std::move(option));
    }
}

} // namespace statelens::cli
