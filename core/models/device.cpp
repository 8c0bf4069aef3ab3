#include "models/device.h"

#include "models/gpus.h"
#include "models/host_memory.h"
#include "support/error.h"
#include "support/process.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <torch/version.h>

#include <unistd.h>

#include <c10/core/StreamGuard.h>
#include <fstream>
#include <mutex>
#include <thread>

namespace statelens {
namespace {

/// Every function here calls this before it uses LibTorch.
const Gpus& prepareProcess() {
    static const Gpus gpus = [] {
        keepFreedMemory();
        return loadGpus();
    }();
    return gpus;
}

DeviceInfo describeCpu() {
    DeviceInfo cpu{"cpu", "CPU"};
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line) && !line.empty();) {
        if (line.starts_with("model name")) {
            cpu.description = trim(line.substr(line.find(':') + 1));
        } else if (line.starts_with("flags")) {
            cpu.hasBf16Instructions = line.find("_bf16") != std::string::npos;
        }
    }
    const auto pageSize = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    std::uint64_t mappedPages = 0;
    std::uint64_t residentPages = 0;
    std::ifstream("/proc/self/statm") >> mappedPages >> residentPages;
    cpu.totalMemory = pageSize * sysconf(_SC_PHYS_PAGES);
    cpu.usedMemory = pageSize * residentPages;
    return cpu;
}

std::uint64_t reservedOnGpu(const std::string& name) {
    const at::Device place(name);
    c10::DeviceAllocator* allocator = c10::getDeviceAllocator(place.type());
    return allocator->initialized() ? allocator->getDeviceStats(place.index()).reserved_bytes[0].current : 0;
}

} // namespace

std::vector<DeviceInfo> availableDevices() {
    std::vector<DeviceInfo> devices{describeCpu()};
    for (const DeviceInfo& gpu : prepareProcess().usable) {
        devices.push_back(gpu);
        devices.back().usedMemory = reservedOnGpu(gpu.name);
    }
    return devices;
}

DeviceInfo findDevice(const std::string& name) {
    const std::vector<DeviceInfo> devices = availableDevices();
    if (name == "auto") {
        return devices[devices.size() > 1 ? 1 : 0];
    }
    std::vector<std::string> names;
    for (const DeviceInfo& device : devices) {
        if (device.name == name || (name == "cuda" && device.name.starts_with("cuda:"))) {
            return device;
        }
        names.push_back(device.name);
    }
    requireDeviceName(name);
    const Gpus& gpus = prepareProcess();
    std::string cause = gpus.whyNone.empty() ? "this machine has " + join(names, ", ") : gpus.whyNone;
    if (gpus.refused.contains(name)) {
        cause = gpus.refused.at(name);
    }
    throw Error(concat("device ", name, " is not available: ", cause));
}

void requireDeviceName(const std::string& name) {
    const bool isNumbered =
        name.starts_with("cuda:") && name.size() > 5 && name.find_first_not_of("0123456789", 5) == std::string::npos;
    if (name != "auto" && name != "cpu" && name != "cuda" && !isNumbered) {
        throw UsageError(concat("device must be auto, cpu, cuda or cuda:N, not \"", name, "\""));
    }
}

std::string whyNoGpu() {
    return prepareProcess().usable.empty() ? prepareProcess().whyNone : "";
}

std::vector<std::string> gpuFaults() {
    const Gpus& gpus = prepareProcess();
    std::vector<std::string> faults;
    for (const auto& [name, cause] : gpus.refused) {
        faults.push_back(cause);
    }
    if (faults.empty() && gpus.hasDriver && !gpus.whyNone.empty()) {
        faults.push_back(gpus.whyNone);
    }
    return faults;
}

std::string fallbackNotice(const std::string& name) {
    if (name != "auto" || gpuFaults().empty() || whyNoGpu().empty()) {
        return "";
    }
    return concat("warning: computing on the processor (cpu) and not on a GPU, because ", whyNoGpu(), ".");
}

std::string whyNoCudaLibraries() {
    // Loading them here would register CUDA with a LibTorch that other threads may be using.
    const ProcessResult listing = runProcess({"ldd", cudaLibrary().string()});
    std::vector<std::string> missing;
    for (const std::string_view line : split(listing.output, "\n")) {
        // The driver belongs to the machine that has the card.
        if (contains(line, "not found") && !contains(line, "libcuda.so")) {
            missing.push_back(wordsOf(line).front());
        }
    }
    if (!std::filesystem::exists(cudaLibrary())) {
        missing.push_back(cudaLibrary().filename());
    }
    return missing.empty() ? "" : concat("this LibTorch lacks ", missing.front(), ". ", cudaLibrariesRemedy);
}

std::string libTorchVersion() {
    return TORCH_VERSION;
}

int cpuThreads() {
    prepareProcess();
    return at::get_num_threads();
}

void setCpuThreads(int count) {
    prepareProcess();
    at::set_num_threads(count);
}

void setCpuThreadsOfThisThread(int count) {
    static std::mutex changing;
    const std::lock_guard lock(changing);
    const int usual = cpuThreads();
    at::set_num_threads(count);
    // LibTorch also takes that count for every thread that starts later, so another thread sets it back.
    std::jthread([usual] { at::set_num_threads(usual); }).join();
}

void runInOwnStream(const std::string& device, const std::function<void()>& work) {
    const at::Device place(findDevice(device).name);
    c10::OptionalStreamGuard stream;
    if (!place.is_cpu()) {
        at::globalContext().lazyInitDevice(place.type());
        stream.reset_stream(c10::impl::VirtualGuardImpl(place.type()).getStreamFromGlobalPool(place));
    }
    work();
}

} // namespace statelens
