#include "models/device.h"

#include "support/error.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <torch/version.h>

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <c10/core/StreamGuard.h>
#include <fstream>

namespace statelens {
namespace {

struct Gpus {
    std::vector<DeviceInfo> devices;
    std::string whyNone;
};

/// Through the driver's C interface, so that building needs no CUDA toolkit.
DeviceInfo describeGpu(void* driver, int index) {
    const auto call = [driver](const char* name, auto... arguments) {
        const auto function = reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(driver, name));
        if (function == nullptr || function(arguments...) != 0) {
            throw Error(concat("the NVIDIA driver's ", name, " failed"));
        }
    };
    constexpr int computeCapabilityMajor = 75;
    constexpr int firstWithBf16 = 8;
    int handle = 0;
    int major = 0;
    std::size_t memory = 0;
    std::array<char, 256> name{};
    call("cuInit", 0U);
    call("cuDeviceGet", &handle, index);
    call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), handle);
    call("cuDeviceTotalMem_v2", &memory, handle);
    call("cuDeviceGetAttribute", &major, computeCapabilityMajor, handle);
    return {concat("cuda:", index), name.data(), memory, 0, major >= firstWithBf16};
}

Gpus loadGpus() {
    void* driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (driver == nullptr) {
        return {{}, "there is no NVIDIA driver"};
    }
    Dl_info cpuLibrary{};
    dladdr(reinterpret_cast<void*>(&at::get_num_threads), &cpuLibrary);
    const auto cudaLibrary = std::filesystem::path(cpuLibrary.dli_fname).parent_path() / "libtorch_cuda.so";
    if (dlopen(cudaLibrary.c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr) {
        return {{}, concat("LibTorch's CUDA libraries do not load: ", dlerror())};
    }
    try {
        // cuDNN's attention compiles a plan for each new shape, and hardly two batches have the same.
        at::globalContext().setSDPUseCuDNN(false);
        Gpus gpus;
        for (int index = 0; index < at::detail::getCUDAHooks().deviceCount(); ++index) {
            gpus.devices.push_back(describeGpu(driver, index));
        }
        if (gpus.devices.empty()) {
            gpus.whyNone = "CUDA sees no device; the driver may be older than this LibTorch needs";
        }
        return gpus;
    } catch (const std::exception& failure) {
        return {{}, failure.what()};
    }
}

/// Every step allocates and frees the same tensors. By default glibc returns them to the system, and faults each page
/// in again.
void keepFreedMemory() {
    constexpr int megabyte = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, 32 * megabyte);
    mallopt(M_TRIM_THRESHOLD, 1024 * megabyte);
    mallopt(M_TOP_PAD, 64 * megabyte);
}

/// LibTorch remembers at its first use whether CUDA is there, so this comes before any other call.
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
    c10::DeviceAllocator* allocator = c10::getDeviceAllocator(at::kCUDA);
    return allocator->initialized() ? allocator->getDeviceStats(at::Device(name).index()).reserved_bytes[0].current : 0;
}

} // namespace

std::vector<DeviceInfo> availableDevices() {
    std::vector<DeviceInfo> devices{describeCpu()};
    for (const DeviceInfo& gpu : prepareProcess().devices) {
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
        if (device.name == (name == "cuda" ? "cuda:0" : name)) {
            return device;
        }
        names.push_back(device.name);
    }
    if (!name.starts_with("cuda")) {
        throw UsageError(concat("device must be auto, cpu, cuda or cuda:N, not \"", name, "\""));
    }
    throw Error(concat("device ", name, " is not available: ",
                       devices.size() == 1 ? whyNoGpu() : "this machine has " + join(names, ", ")));
}

std::string whyNoGpu() {
    return prepareProcess().whyNone;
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
