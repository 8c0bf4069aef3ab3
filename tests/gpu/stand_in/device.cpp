// Preloaded, this gives LibTorch devices, standin:0 and so on, that compute real numbers on the processor and
// are as strict as a GPU: the host cannot touch their memory, which runs out, and an operator refuses arguments on two
// devices. STAND_IN_COUNT is their number (1, at most 4), and STAND_IN_MB each one's memory (8000).

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/view_native.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <c10/core/impl/alloc_cpu.h>
#include <torch/library.h>

namespace {

constexpr auto standIn = c10::DeviceType::PrivateUse1;
constexpr c10::DeviceIndex mostDevices = 4;
thread_local c10::DeviceIndex currentIndex = 0;

long numberFromEnvironment(const char* name, long otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::atol(value) : otherwise;
}

/// A device's addresses have a bit set that makes the processor refuse them. This sets or clears it.
void* flipped(const void* address) {
    constexpr std::uintptr_t forbidden = 1ULL << 62;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is changed on purpose.
    return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) ^ forbidden);
}

class Memory final : public c10::DeviceAllocator {
public:
    c10::DataPtr allocate(std::size_t bytes) override {
        TORCH_CHECK_WITH(OutOfMemoryError, used.at(currentIndex) + bytes <= capacity(),
                         "the stand-in is out of memory");
        auto* block = new Block{c10::alloc_cpu(std::max<std::size_t>(bytes, 1)), bytes, currentIndex};
        used.at(currentIndex) += bytes;
        // A GPU's new memory holds anything, so here it holds no number. The largest blocks are left untouched.
        constexpr std::size_t largestFilled = 1 << 26;
        std::memset(block->address, 0xff, bytes <= largestFilled ? bytes : 0);
        return {flipped(block->address), block, &release, {standIn, currentIndex}};
    }

    void copy_data(void* to, const void* from, std::size_t bytes) const override {
        std::memcpy(flipped(to), flipped(from), bytes);
    }

    std::pair<std::size_t, std::size_t> getMemoryInfo(c10::DeviceIndex index) override {
        return {capacity() - used.at(index), capacity()};
    }

    c10::CachingDeviceAllocator::DeviceStats getDeviceStats(c10::DeviceIndex index) override {
        c10::CachingDeviceAllocator::DeviceStats statistics;
        statistics.reserved_bytes[0].current = static_cast<std::int64_t>(used.at(index));
        return statistics;
    }

    bool initialized() override { return true; }
    void emptyCache(c10::MempoolId_t /*pool*/) override {}
    void recordStream(const c10::DataPtr& /*data*/, c10::Stream /*stream*/) override {}
    void resetAccumulatedStats(c10::DeviceIndex /*index*/) override {}
    void resetPeakStats(c10::DeviceIndex /*index*/) override {}

private:
    struct Block {
        void* address;
        std::size_t bytes;
        c10::DeviceIndex index;
    };

    static std::size_t capacity() { return static_cast<std::size_t>(numberFromEnvironment("STAND_IN_MB", 8000)) << 20; }

    static void release(void* context) {
        const std::unique_ptr<Block> block(static_cast<Block*>(context));
        c10::free_cpu(block->address);
        used.at(block->index) -= block->bytes;
    }

    static inline std::array<std::atomic<std::size_t>, mostDevices> used{};
};

Memory memory;

struct Guard final : c10::impl::DeviceGuardImplInterface {
    c10::DeviceType type() const override { return standIn; }
    c10::Device exchangeDevice(c10::Device device) const override {
        return {standIn, std::exchange(currentIndex, device.index())};
    }
    c10::Device getDevice() const override { return {standIn, currentIndex}; }
    void setDevice(c10::Device device) const override { currentIndex = device.index(); }
    void uncheckedSetDevice(c10::Device device) const noexcept override { currentIndex = device.index(); }
    c10::Stream getStream(c10::Device device) const override { return c10::Stream(c10::Stream::DEFAULT, device); }
    c10::Stream getStreamFromGlobalPool(c10::Device device, bool /*isUrgent*/) const override {
        return getStream(device);
    }
    c10::Stream exchangeStream(c10::Stream stream) const override { return getStream(stream.device()); }
    c10::DeviceIndex deviceCount() const noexcept override {
        return static_cast<c10::DeviceIndex>(numberFromEnvironment("STAND_IN_COUNT", 1));
    }
    void record(void** /*event*/, const c10::Stream& /*stream*/, c10::DeviceIndex /*index*/,
                c10::EventFlag /*flag*/) const override {}
    void block(void* /*event*/, const c10::Stream& /*stream*/) const override {}
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);

struct Hooks final : at::PrivateUse1HooksInterface {
    bool isBuilt() const override { return true; }
    bool isAvailable() const override { return true; }
    bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
    const at::Generator& getDefaultGenerator(c10::DeviceIndex /*index*/) const override {
        return at::detail::getDefaultCPUGenerator();
    }
};

[[maybe_unused]] const bool isRegistered = [] {
    c10::register_privateuse1_backend("standin");
    c10::SetAllocator(standIn, &memory);
    at::RegisterPrivateUse1HooksInterface(new Hooks);
    return true;
}();

constexpr c10::DispatchKeySet standInKeys(c10::DispatchKey::PrivateUse1);

at::Tensor emptyTensor(at::IntArrayRef size, std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
                       std::optional<at::Device> device, std::optional<bool> /*isPinned*/,
                       std::optional<at::MemoryFormat> format) {
    const c10::OptionalDeviceGuard onDevice(device);
    return at::detail::empty_generic(size, &memory, standInKeys, c10::dtype_or_default(type), format);
}

at::Tensor emptyStrided(at::IntArrayRef size, at::IntArrayRef stride, std::optional<at::ScalarType> type,
                        std::optional<at::Layout> /*layout*/, std::optional<at::Device> device,
                        std::optional<bool> /*isPinned*/) {
    const c10::OptionalDeviceGuard onDevice(device);
    return at::detail::empty_strided_generic(size, stride, &memory, standInKeys, c10::dtype_or_default(type));
}

const at::Tensor& resizeTensor(const at::Tensor& self, at::IntArrayRef size,
                               std::optional<at::MemoryFormat> /*format*/) {
    if (self.sizes() != size) {
        const c10::DeviceGuard onDevice(self.device());
        self.unsafeGetTensorImpl()->set_sizes_contiguous(size);
        if (const std::size_t bytes = (self.storage_offset() + self.numel()) * self.itemsize();
            bytes > self.storage().nbytes()) {
            self.storage().set_data_ptr_noswap(memory.allocate(bytes));
            self.storage().set_nbytes(bytes);
        }
    }
    return self;
}

at::Tensor onHost(const at::Tensor& tensor) {
    return tensor.is_cpu()
               ? tensor
               : at::from_blob(flipped(tensor.data_ptr()), tensor.sizes(), tensor.strides(), tensor.scalar_type());
}

bool isSameMemory(const at::Tensor& a, const at::Tensor& b) {
    return a.data_ptr() == b.data_ptr() && a.sizes() == b.sizes() && a.strides() == b.strides();
}

/// The fallback's arguments. They are views and not copies, unless they are empty results that it will resize.
std::vector<at::Tensor> allOnHost(at::TensorList tensors) {
    std::vector<at::Tensor> views;
    for (const at::Tensor& tensor : tensors) {
        views.push_back(tensor.numel() > 0 ? onHost(tensor) : tensor.cpu());
    }
    return views;
}

at::Tensor copyFrom(const at::Tensor& from, const at::Tensor& to, bool /*inBackground*/) {
    // An operator that changed its argument has written to the device's memory already.
    if (to.numel() > 0 && !isSameMemory(onHost(to), onHost(from))) {
        onHost(to).copy_(onHost(from));
    }
    return to;
}

at::Tensor copyAndResize(const at::Tensor& from, const at::Tensor& to) {
    return copyFrom(from, resizeTensor(to, from.sizes(), {}), false);
}

void requireOneDevice(const c10::OperatorHandle& operation, const torch::jit::Stack& stack) {
    std::optional<at::Device> device;
    for (const c10::IValue& argument : torch::jit::last(stack, operation.schema().arguments().size())) {
        std::vector<at::Tensor> tensors;
        if (argument.isTensorList()) {
            tensors = argument.toTensorVector();
        } else if (argument.isTensor() && argument.toTensor().defined()) {
            tensors = {argument.toTensor()};
        }
        for (const at::Tensor& tensor : tensors) {
            // CUDA, too, takes a lone number from the host.
            if (argument.isTensorList() || !tensor.is_cpu() || tensor.dim() > 0) {
                TORCH_CHECK(tensor.device() == device.value_or(tensor.device()), operation.schema().name(),
                            " got arguments on two devices");
                device = tensor.device();
            }
        }
    }
}

void viaProcessor(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
    requireOneDevice(operation, *stack);
    const c10::IValue& first = *(stack->end() - std::ssize(operation.schema().arguments()));
    TORCH_CHECK(!operation.schema().name().starts_with("aten::cumsum") || !first.toTensor().is_floating_point(),
                "on CUDA a running sum of floats can fall, or rise at a zero");
    at::native::cpu_fallback(operation, stack, /*error_on_views=*/true);
}

} // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
    library.impl("empty.memory_format", emptyTensor);
    library.impl("empty_strided", emptyStrided);
    library.impl("resize_", resizeTensor);
    library.impl("_to_cpu", allOnHost);
    library.impl("_copy_from", copyFrom);
    library.impl("_copy_from_and_resize", copyAndResize);
    library.impl("as_strided", at::native::as_strided_tensorimpl);
    library.impl("view", at::native::view);
    library.impl("_reshape_alias", at::native::_reshape_alias);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
    library.fallback(torch::CppFunction::makeFromBoxedFunction<&viaProcessor>());
}
