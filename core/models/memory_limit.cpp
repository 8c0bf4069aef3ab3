#include "models/memory_limit.h"

#include "models/device.h"

#include <ATen/ATen.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/CachingDeviceAllocator.h>

#include <mutex>
#include <unordered_map>

namespace statelens {
namespace {

class CountingAllocator final : public c10::Allocator {
public:
    /// Tensors remember their allocator, so there is one, which outlives them all.
    static CountingAllocator& lasting() {
        static auto* allocator = new CountingAllocator;
        return *allocator;
    }

    /// It stands in front of the usual allocator until end().
    void begin(std::uint64_t bytes) {
        const std::lock_guard lock(mutex_);
        sizes_.clear();
        free_ = bytes;
        usual_ = c10::GetCPUAllocator();
        c10::SetCPUAllocator(this);
    }

    void end() const { c10::SetCPUAllocator(usual_); }

    c10::DataPtr allocate(std::size_t bytes) override {
        const std::lock_guard lock(mutex_);
        TORCH_CHECK_WITH(OutOfMemoryError, bytes <= free_, "out of memory");
        void* block = usual_->raw_allocate(bytes);
        sizes_[block] = bytes;
        free_ -= bytes;
        return {block, block, &release, at::kCPU};
    }

    /// oneDNN takes bare pointers, so a block has to be freed by its address alone.
    c10::DeleterFnPtr raw_deleter() const override { return &release; }
    void copy_data(void* to, const void* from, std::size_t count) const override { default_copy_data(to, from, count); }

private:
    static void release(void* block) {
        CountingAllocator& allocator = lasting();
        const std::lock_guard lock(allocator.mutex_);
        if (const auto counted = allocator.sizes_.extract(block)) {
            allocator.free_ += counted.mapped();
        }
        allocator.usual_->raw_deallocate(block);
    }

    c10::Allocator* usual_ = nullptr;
    std::mutex mutex_;
    std::unordered_map<void*, std::size_t> sizes_;
    std::uint64_t free_ = 0;
};

/// Gives unused blocks back to the driver first, so that its count of free memory is true.
c10::DeviceAllocator& emptiedAllocator(const at::Device& device) {
    at::globalContext().lazyInitDevice(device.type());
    c10::DeviceAllocator& allocator = *c10::getDeviceAllocator(device.type());
    allocator.emptyCache();
    return allocator;
}

} // namespace

struct MemoryLimit::Ballast {
    at::Tensor bytes;
};

MemoryLimit::MemoryLimit(const std::string& device, std::uint64_t bytes) {
    const at::Device place(findDevice(device).name);
    if (place.is_cpu()) {
        CountingAllocator::lasting().begin(bytes);
        return;
    }
    const std::uint64_t free = emptiedAllocator(place).getMemoryInfo(place.index()).first;
    const auto surplus = static_cast<std::int64_t>(free - std::min(free, bytes));
    ballast_ = std::make_unique<Ballast>(Ballast{at::empty({surplus}, at::device(place).dtype(at::kByte))});
}

MemoryLimit::~MemoryLimit() {
    if (ballast_) {
        const at::Device place = std::exchange(ballast_, nullptr)->bytes.device();
        emptiedAllocator(place);
    } else {
        CountingAllocator::lasting().end();
    }
}

std::uint64_t MemoryLimit::takenByOthers(const std::string& device) {
    const at::Device place(findDevice(device).name);
    if (place.is_cpu()) {
        return 0;
    }
    const auto [free, total] = emptiedAllocator(place).getMemoryInfo(place.index());
    return total - std::min<std::uint64_t>(total, free + findDevice(device).usedMemory);
}

} // namespace statelens
