#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace statelens {

/// While it lives, new tensors on the device run out of memory after `bytes`. It is for proving that work recovers.
///
/// A GPU's memory is really filled, so other programs get none of it meanwhile. The processor's is only counted, since
/// Linux answers a full memory by killing a process.
class MemoryLimit {
public:
    MemoryLimit(const std::string& device, std::uint64_t bytes);
    ~MemoryLimit();
    MemoryLimit(const MemoryLimit&) = delete;
    MemoryLimit& operator=(const MemoryLimit&) = delete;

    /// What is taken on a GPU besides this process's tensors: other programs' memory, and the driver's.
    static std::uint64_t takenByOthers(const std::string& device);

private:
    struct Ballast;
    std::unique_ptr<Ballast> ballast_; ///< null on the processor
};

} // namespace statelens
