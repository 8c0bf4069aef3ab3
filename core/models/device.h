#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace statelens {

/// With Bf16, matrix products and attention take bf16; weights, norms, losses and the optimiser stay in fp32.
/// Tf32 is fp32 in which a GPU rounds the factors of matrix products to ten bits.
enum class Precision { Fp32, Bf16, Tf32 };

struct DeviceInfo {
    std::string name;        ///< "cpu" or "cuda:N"
    std::string description; ///< the maker's name for it
    std::uint64_t totalMemory = 0;
    std::uint64_t usedMemory = 0; ///< by this process
    bool hasBf16Instructions = false;
    bool hasTf32Instructions = false;

    bool isGpu() const { return name != "cpu"; }
};

/// Where and how a model computes.
struct Compute {
    std::string device = "auto";
    Precision precision = Precision::Fp32;
    /// Runs the GPU's code path on the CPU too, so that it can be checked where there is no GPU.
    bool portableKernels = false;
};

/// The CPU, then each usable GPU. The first call loads CUDA where there is a driver, which can take a second.
std::vector<DeviceInfo> availableDevices();
/// "auto" is the first GPU, or else the CPU; "cuda" is the first GPU. A missing device is an Error that says why.
DeviceInfo findDevice(const std::string& name);
/// Why availableDevices() lists no GPU; empty when it does.
std::string whyNoGpu();
/// What keeps this machine's cards from being used, each with its remedy. A machine without a driver has no such fault.
std::vector<std::string> gpuFaults();
/// What to tell the user if `name` is "auto" and such a fault makes that the processor. Otherwise it is empty.
std::string fallbackNotice(const std::string& name);
/// Throws a UsageError unless some machine could have a device of this name.
void requireDeviceName(const std::string& name);
/// Empty if this LibTorch could use a GPU on a machine that has one, such as a cluster's node.
std::string whyNoCudaLibraries();

std::string libTorchVersion();
int cpuThreads();
/// Call before any model is made.
void setCpuThreads(int count);
/// The same for the calling thread alone.
void setCpuThreadsOfThisThread(int count);

/// Runs `work` in a stream of its own on a GPU, so that the small kernels of several threads overlap. Its models must
/// stay within it.
void runInOwnStream(const std::string& device, const std::function<void()>& work);

} // namespace statelens
