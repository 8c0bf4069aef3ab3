#include "models/host_memory.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>

#include <malloc.h>

#include <algorithm>
#include <deque>
#include <mutex>

namespace statelens {
namespace {

constexpr std::size_t mebibyte = 1 << 20;
/// glibc can be told to keep blocks up to this size, and no larger ones.
constexpr std::size_t leastLarge = 32 * mebibyte;
/// The output layer's temporary tensors lie between these two sizes. The optimiser's buffers are larger, and last.
constexpr std::size_t mostLarge = 256 * mebibyte;
constexpr std::size_t mostKept = 512 * mebibyte;

/// LibTorch's allocator for the processor, which keeps the large blocks that were freed last.
class BlockKeeper final : public c10::Allocator {
public:
    /// Tensors remember their allocator, and static ones are freed after main(), so it is never destroyed.
    static BlockKeeper& lasting() {
        static auto* keeper = new BlockKeeper;
        return *keeper;
    }

    c10::DataPtr allocate(std::size_t bytes) override {
        void* block = bytes >= leastLarge ? takeKept(bytes) : nullptr;
        if (block == nullptr && bytes > 0) {
            const bool isAllocated = posix_memalign(&block, c10::gAlignment, bytes) == 0;
            TORCH_CHECK_WITH(OutOfMemoryError, isAllocated, "the system has no ", bytes, " bytes of memory left");
        }
        return {block, block, &release, at::kCPU};
    }

    c10::DeleterFnPtr raw_deleter() const override { return &release; }
    void copy_data(void* to, const void* from, std::size_t count) const override { default_copy_data(to, from, count); }

private:
    static void release(void* block) {
        if (const std::size_t bytes = malloc_usable_size(block); bytes >= leastLarge && bytes <= mostLarge) {
            lasting().keep(block);
        } else {
            std::free(block);
        }
    }

    /// Null unless a kept block is large enough, and at most half as large again.
    void* takeKept(std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find_if(kept_, [&](void* block) {
            return malloc_usable_size(block) >= bytes && malloc_usable_size(block) <= bytes + bytes / 2;
        });
        if (found == kept_.end()) {
            return nullptr;
        }
        void* block = *found;
        keptBytes_ -= malloc_usable_size(block);
        kept_.erase(found);
        return block;
    }

    void keep(void* block) {
        const std::lock_guard lock(mutex_);
        kept_.push_front(block);
        keptBytes_ += malloc_usable_size(block);
        while (keptBytes_ > mostKept) {
            keptBytes_ -= malloc_usable_size(kept_.back());
            std::free(kept_.back());
            kept_.pop_back();
        }
    }

    std::mutex mutex_;
    std::deque<void*> kept_; ///< the last freed first
    std::size_t keptBytes_ = 0;
};

} // namespace

void keepFreedMemory() {
    mallopt(M_MMAP_THRESHOLD, leastLarge);
    mallopt(M_TRIM_THRESHOLD, 1024 * mebibyte);
    mallopt(M_TOP_PAD, 64 * mebibyte);
    c10::SetCPUAllocator(&BlockKeeper::lasting());
}

} // namespace statelens
