#include "console.h"
#include "inputs.h"

#include "support/version.h"
#include "training/device_check.h"
#include "training/language_model.h"

#include <memory>

namespace statelens::cli {
namespace {

std::vector<Compute> waysToCompute(const DeviceInfo& device) {
    std::vector<Compute> ways{{device.name}};
    if (device.hasBf16Instructions) {
        ways.push_back({device.name, Precision::Bf16});
    }
    if (!device.isGpu()) {
        ways.push_back({device.name, ways.back().precision, true});
    }
    return ways;
}

bool checkAndReport(const Compute& compute, const Task& task) {
    print(
        concat("  ", nameOf(compute.precision), compute.portableKernels ? ", with the code that GPUs run" : "", "\n"));
    bool passed = true;
    for (const DeviceCheck& check : checkDevice(compute, task)) {
        print(concat("    ", check.passed() ? "ok    " : "FAILED", " ", check.name, ": differs by ", check.difference,
                     " (limit ", check.tolerance, ")\n"));
        passed = passed && check.passed();
    }
    return passed;
}

void examine(const std::string& onlyDevice, const Task& task) {
    const auto devices = onlyDevice.empty() ? availableDevices() : std::vector{findDevice(onlyDevice)};
    print(concat("StateLens ", version(), ", LibTorch ", libTorchVersion(), ", ", cpuThreads(), " CPU threads\n"));
    if (!whyNoGpu().empty()) {
        print("No GPU: " + whyNoGpu() + "\n");
    }
    bool passed = true;
    for (const DeviceInfo& device : devices) {
        print(concat(device.name, ": ", device.description, ", ", formatBytes(device.totalMemory), "\n"));
        for (const Compute& compute : waysToCompute(device)) {
            passed = checkAndReport(compute, task) && passed;
        }
    }
    if (!passed) {
        throw Error("a device's results differ from the reference");
    }
    print("All checks passed.\n");
}

} // namespace

Command doctorCommand() {
    const auto device = std::make_shared<std::string>();
    return {"doctor",
            "Show versions and devices, and check each device's arithmetic",
            "--device cuda",
            {text("--device", "NAME", *device, "Check only this one")},
            [device](const Task& task) { examine(*device, task); }};
}

} // namespace statelens::cli
