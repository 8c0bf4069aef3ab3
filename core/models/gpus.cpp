#include "models/gpus.h"

#include "support/error.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <torch/version.h>

#include <dlfcn.h>

namespace statelens {
namespace {

/// Calls a function of CUDA's C interface, so that building needs no CUDA toolkit. It gives CUDA's error code.
template <typename... Arguments>
int callCuda(void* library, const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
    if (function == nullptr) {
        throw Error(concat("CUDA's libraries have no ", name));
    }
    return function(arguments...);
}

std::string olderBuild() {
    return concat("use the CUDA 12.6 build of PyTorch ", TORCH_VERSION_MAJOR, ".", TORCH_VERSION_MINOR,
                  ", which serves older cards and drivers");
}

/// Throws an Error that says why CUDA cannot start. LibTorch would only warn, and report no card.
void requireWorkingDriver() {
    constexpr int insufficientDriver = 35;
    constexpr int noDevice = 100;
    int count = 0;
    const int failure = callCuda(RTLD_DEFAULT, "cudaGetDeviceCount", &count);
    if (failure == insufficientDriver) {
        int offered = 0;
        int needed = 0;
        callCuda(RTLD_DEFAULT, "cudaDriverGetVersion", &offered);
        callCuda(RTLD_DEFAULT, "cudaRuntimeGetVersion", &needed);
        const auto inWords = [](int version) { return concat(version / 1000, ".", version % 1000 / 10); };
        const bool needsCuda13 = needed / 1000 == 13;
        throw Error(concat("the NVIDIA driver is too old: it supports CUDA ", inWords(offered),
                           ", and this PyTorch needs CUDA ", inWords(needed), ". Update the driver",
                           needsCuda13 ? " to version 580 or later, or " + olderBuild() : ""));
    }
    if (failure == noDevice || (failure == 0 && count == 0)) {
        throw Error("the NVIDIA driver shows no card; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    }
    if (failure != 0) {
        throw Error(concat("CUDA fails to start, with error ", failure,
                           "; check that nvidia-smi works, and restart the machine if its driver was just updated"));
    }
}

/// What LibTorch was compiled for, as ten times the compute capability.
struct Architectures {
    Architectures() {
        const std::string configuration = at::detail::getCUDAHooks().showConfig();
        for (const std::string_view target : split(configuration, "code=")) {
            if (target.starts_with("sm_")) {
                binaries.push_back(std::atoi(target.data() + 3));
            } else if (target.starts_with("compute_")) {
                portable.push_back(std::atoi(target.data() + 8));
            }
        }
    }

    /// A binary runs on later cards of its own generation, and the driver compiles portable code for any later card.
    bool serve(int card) const {
        return binaries.empty() ||
               std::ranges::any_of(binaries, [&](int one) { return one / 10 == card / 10 && one <= card; }) ||
               std::ranges::any_of(portable, [&](int one) { return one <= card; });
    }

    std::vector<int> binaries;
    std::vector<int> portable;
};

void addCard(Gpus& gpus, void* driver, int index, const Architectures& architectures) {
    const auto call = [driver](const char* name, auto... arguments) {
        if (callCuda(driver, name, arguments...) != 0) {
            throw Error(concat("the NVIDIA driver's ", name, " failed"));
        }
    };
    constexpr int majorAttribute = 75;
    constexpr int minorAttribute = 76;
    constexpr int ampere = 8;
    int handle = 0;
    int major = 0;
    int minor = 0;
    std::size_t memory = 0;
    std::array<char, 256> name{};
    call("cuInit", 0U);
    call("cuDeviceGet", &handle, index);
    call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), handle);
    call("cuDeviceTotalMem_v2", &memory, handle);
    call("cuDeviceGetAttribute", &major, majorAttribute, handle);
    call("cuDeviceGetAttribute", &minor, minorAttribute, handle);
    const DeviceInfo card{concat("cuda:", index), name.data(), memory, 0, major >= ampere, major >= ampere};
    if (architectures.serve(10 * major + minor)) {
        gpus.usable.push_back(card);
        return;
    }
    const int oldest = std::ranges::min(architectures.binaries);
    const std::string subject =
        concat(card.name, " (", card.description, ", compute capability ", major, ".", minor, ")");
    gpus.refused[card.name] =
        10 * major + minor < oldest
            ? concat(subject, " is too old for this PyTorch, which needs ", oldest / 10, ".", oldest % 10,
                     " or later. Take another card, or ", olderBuild())
            : concat(subject, " is unknown to this PyTorch. Use a build of PyTorch for a later CUDA");
}

void addCudaCards(Gpus& gpus) {
    void* driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (driver == nullptr) {
        throw Error("there is no NVIDIA driver");
    }
    gpus.hasDriver = true;
    if (dlopen(cudaLibrary().c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr) {
        throw Error(concat("LibTorch's CUDA libraries do not load (", dlerror(), "). ", cudaLibrariesRemedy));
    }
    requireWorkingDriver();
    // cuDNN's attention compiles a plan for each new shape, and hardly two batches have the same.
    at::globalContext().setSDPUseCuDNN(false);
    // Some containers turn TF32 on for every program, but here only the precision tf32 may round products.
    at::globalContext().setAllowTF32CuBLAS(false);
    const Architectures architectures;
    for (int index = 0; index < at::detail::getCUDAHooks().deviceCount(); ++index) {
        addCard(gpus, driver, index, architectures);
    }
    if (gpus.usable.empty() && !gpus.refused.empty()) {
        throw Error(gpus.refused.begin()->second);
    }
}

/// A library that was loaded with the program may have given LibTorch a device of its own, as the tests' stand-in does.
void addExtensionDevices(Gpus& gpus) {
    if (!c10::is_privateuse1_backend_registered()) {
        return;
    }
    const at::DeviceType type = at::kPrivateUse1;
    for (c10::DeviceIndex index = 0; index < c10::impl::VirtualGuardImpl(type).deviceCount(); ++index) {
        const std::size_t memory = c10::getDeviceAllocator(type)->getMemoryInfo(index).second;
        gpus.usable.push_back({at::Device(type, index).str(), "an extension of LibTorch", memory, 0, true});
    }
}

} // namespace

Gpus loadGpus() {
    Gpus gpus;
    try {
        addCudaCards(gpus);
    } catch (const c10::Error& failure) {
        gpus.whyNone = failure.what_without_backtrace();
    } catch (const Error& failure) {
        gpus.whyNone = failure.what();
    }
    addExtensionDevices(gpus);
    return gpus;
}

std::filesystem::path cudaLibrary() {
    Dl_info cpuLibrary{};
    dladdr(reinterpret_cast<void*>(&at::get_num_threads), &cpuLibrary);
    return std::filesystem::path(cpuLibrary.dli_fname).parent_path() / "libtorch_cuda.so";
}

} // namespace statelens
