#pragma once

#include "models/device.h"
#include "support/task.h"

namespace statelens {

struct DeviceCheck {
    std::string name;
    double difference = 0; ///< from the reference
    double tolerance = 0;

    bool passed() const { return difference <= tolerance; }
};

/// Trains and samples a small model with `compute`, and compares it with LibTorch's plain fp32 operators on the CPU:
/// losses, a few steps, sampling, scoring against decoding, and resuming.
std::vector<DeviceCheck> checkDevice(const Compute& compute, const Task& task);

} // namespace statelens
