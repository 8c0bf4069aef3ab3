#include "support/warning.h"

#include <algorithm>

namespace statelens {

void addWarning(Warnings& warnings, Warning warning) {
    if (warning.count > 0 && std::ranges::count(warnings, warning) == 0) {
        warnings.push_back(std::move(warning));
    }
}

void addWarnings(Warnings& warnings, const Warnings& more) {
    for (const Warning& warning : more) {
        addWarning(warnings, warning);
    }
}

std::string describe(const Warning& warning) {
    return std::string(trim(warning.message + " " + warning.remedy));
}

std::string describe(const Warnings& warnings, std::string_view separator) {
    std::vector<std::string> parts;
    for (const Warning& warning : warnings) {
        parts.push_back(describe(warning));
    }
    return join(parts, separator);
}

std::string labelsOf(const Warnings& warnings) {
    std::vector<std::string> labels;
    for (const Warning& warning : warnings) {
        // A kind that several runs have stands once, with the largest of their counts.
        std::size_t least = warning.count;
        std::size_t most = warning.count;
        for (const Warning& other : warnings) {
            if (other.kind == warning.kind) {
                least = std::min(least, other.count);
                most = std::max(most, other.count);
            }
        }
        std::string label = concat(replaced(warning.kind, "_", " "), least < most ? " (up to " : " (", most, ")");
        if (std::ranges::count(labels, label) == 0) {
            labels.push_back(std::move(label));
        }
    }
    return join(labels, "; ");
}

std::vector<std::string> linesOf(const Warnings& warnings) {
    std::vector<std::string> lines;
    for (const Warning& warning : warnings) {
        if (warning.cases.empty()) {
            lines.push_back(warning.message);
        }
        lines.insert(lines.end(), warning.cases.begin(), warning.cases.end());
    }
    return lines;
}

void announce(const Warnings& warnings, const Task& task) {
    for (const Warning& warning : warnings) {
        for (const std::string& line : warning.cases) {
            task.notice("warning: " + line);
        }
        task.notice("warning: " + describe(warning));
    }
}

Json toJson(const Warnings& warnings) {
    Json list = Json::array();
    for (const Warning& warning : warnings) {
        list.push_back({{"kind", warning.kind},
                        {"count", warning.count},
                        {"message", warning.message},
                        {"remedy", warning.remedy}});
        if (!warning.cases.empty()) {
            list.back()["cases"] = warning.cases;
        }
    }
    return list;
}

Warnings warningsIn(const Json& object) {
    Warnings warnings;
    for (const Json& stored : object.value("warnings", Json::array())) {
        if (stored.is_string()) {
            warnings.push_back({"reading", 1, stored});
        } else {
            warnings.push_back({stored.at("kind"), stored.at("count"), stored.at("message"), stored.at("remedy"),
                                stored.value("cases", std::vector<std::string>())});
        }
    }
    return warnings;
}

} // namespace statelens
