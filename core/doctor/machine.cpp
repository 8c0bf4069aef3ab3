#include "doctor/machine.h"

#include "models/device.h"
#include "support/strings.h"
#include "support/version.h"

#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <fstream>

namespace statelens {
namespace {

/// The rest of the file's first line that starts so, or nothing.
std::string lineAfter(const char* file, std::string_view start) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(start)) {
            return simplified(replaced(line.substr(start.size()), "\"", ""));
        }
    }
    return "";
}

} // namespace

std::string describeVersions() {
    return concat("StateLens ", version(), ", LibTorch ", libTorchVersion(), ", ", cpuThreads(), " CPU threads");
}

std::vector<std::string> describeSystem() {
    utsname kernel{};
    uname(&kernel);
    std::vector<std::string> lines{concat("System: ", lineAfter("/etc/os-release", "PRETTY_NAME="), ", Linux ",
                                          kernel.release, ", glibc ", gnu_get_libc_version())};
    if (const std::string driver = lineAfter("/proc/driver/nvidia/version", "NVRM version:"); !driver.empty()) {
        lines.push_back("Driver: " + driver);
    }
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "PYTORCH_ALLOC_CONF", "PYTORCH_CUDA_ALLOC_CONF",
                             "NVIDIA_TF32_OVERRIDE", "OMP_NUM_THREADS", "ATEN_CPU_CAPABILITY"}) {
        if (const char* value = std::getenv(name)) {
            lines.push_back(concat("Set: ", name, "=", value));
        }
    }
    return lines;
}

} // namespace statelens
