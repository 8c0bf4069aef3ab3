#pragma once

#include "models/device.h"
#include "support/task.h"

#include <filesystem>

namespace statelens {

struct CheckResult {
    enum class Outcome { Passed, Failed, Skipped };

    Outcome outcome = Outcome::Passed;
    std::string detail;
};

/// One thing that a machine has to get right.
struct Check {
    std::string name;
    std::function<CheckResult(const Task&)> run;
};

struct CheckGroup {
    std::string title;
    std::vector<Check> checks;
};

/// What `doctor` runs on a device. The full set also trains with every method, fills the memory and times a step. It
/// needs no network and no pretrained weights, and writes only into `scratch`, which all devices' checks may share.
std::vector<CheckGroup> checksFor(const DeviceInfo& device, bool isFull, const std::filesystem::path& scratch);

/// Whatever the check throws is its failure, unless that is a stop.
CheckResult runCheck(const Check& check, const Task& task);

} // namespace statelens
