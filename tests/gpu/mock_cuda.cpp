// A CUDA driver, runtime and cuBLAS that compute nothing. Preloaded, they let the real libtorch_cuda.so run its host
// side without a GPU: its checks of types, devices, shapes and alignment, its choice of kernels, its allocator and its
// streams. The host cannot touch the device's memory, and whatever is copied from it reads as zeros.
//
// MOCK_CC is ten times the compute capability (90), MOCK_GPUS the number of cards (1), and MOCK_MB their memory
// (81000). MOCK_COUNT_ERROR is what counting the cards fails with (35 is an old driver). MOCK_TRACE names a file that
// gets a line for each call: its kind, the thread, the card, the stream, a number, the thread's processor time in µs,
// and a name.

#include <driver_types.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <mutex>

namespace {

constexpr int multiprocessors = 132;
constexpr int sharedMemorySinceAmpere = 232448;
constexpr int oldestCodeOfWheel = 75;

long setting(const char* name, long otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::atol(value) : otherwise;
}

int capability() {
    static const int tenfold = static_cast<int>(setting("MOCK_CC", 90));
    return tenfold;
}

std::size_t capacity() {
    return static_cast<std::size_t>(setting("MOCK_MB", 81000)) << 20;
}

struct Driver {
    std::mutex mutex;
    std::map<const void*, const char*> kernelNames;
    std::map<void*, std::size_t> blocks;
    std::map<const char*, std::size_t> pinnedBlocks;
    std::size_t used = 0;
    std::atomic<std::size_t> handles = 0x1000;
    std::array<std::atomic<bool>, 16> hasContext{};
};

/// Libraries call the driver before main() and after it, so this is made at the first call and never destroyed.
Driver& driver() {
    static auto* state = new Driver;
    return *state;
}

struct LaunchShape {
    dim3 grid;
    dim3 block;
    std::size_t sharedMemory;
    void* stream;
};

thread_local int currentCard = 0;
thread_local int lastError = 0;
thread_local LaunchShape pushedShape;
thread_local void* blasStream = nullptr;
thread_local bool blasUsesTf32 = false;

void trace(const char* kind, void* stream, std::size_t number, const char* name = "") {
    static FILE* file = std::getenv("MOCK_TRACE") != nullptr ? std::fopen(std::getenv("MOCK_TRACE"), "w") : nullptr;
    if (file != nullptr) {
        timespec now{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
        std::fprintf(file, "%s %d %d %p %zu %ld %s\n", kind, gettid(), currentCard, stream, number,
                     now.tv_sec * 1000000 + now.tv_nsec / 1000, name);
    }
}

void makeContext() {
    if (!driver().hasContext.at(currentCard).exchange(true)) {
        trace("CONTEXT", nullptr, 0);
    }
}

int fail(cudaError error) {
    return lastError = error;
}

int makeHandle(void** handle) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle only has to differ from the others.
    *handle = reinterpret_cast<void*>(driver().handles += 0x100);
    return 0;
}

int launch(const void* kernel, dim3 grid, dim3 block, void* stream) {
    makeContext();
    const auto named = driver().kernelNames.find(kernel);
    const std::size_t blocks = static_cast<std::size_t>(grid.x) * grid.y * grid.z;
    trace("KERNEL", stream, blocks, named == driver().kernelNames.end() ? "?" : named->second);
    if (blocks == 0 || grid.y > 65535 || grid.z > 65535 || block.x * block.y * block.z > 1024) {
        return fail(cudaErrorInvalidConfiguration);
    }
    return capability() < oldestCodeOfWheel ? fail(cudaErrorNoKernelImageForDevice) : 0;
}

int attribute(int* value, int which) {
    switch (which) {
    case cudaDevAttrComputeCapabilityMajor:
        *value = capability() / 10;
        break;
    case cudaDevAttrComputeCapabilityMinor:
        *value = capability() % 10;
        break;
    case cudaDevAttrMultiProcessorCount:
        *value = multiprocessors;
        break;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
        *value = sharedMemorySinceAmpere;
        break;
    default:
        *value = 1024;
    }
    return 0;
}

bool isPinned(const void* address) {
    const std::lock_guard held(driver().mutex);
    const auto after = driver().pinnedBlocks.upper_bound(static_cast<const char*>(address));
    return after != driver().pinnedBlocks.begin() && address < std::prev(after)->first + std::prev(after)->second;
}

int nothing() {
    return 0;
}

template <typename Value>
int answer(Value* place, Value value) {
    *place = value;
    return 0;
}

} // namespace

// In C's calling convention a function may leave out the last of its parameters, so these have none.
// clang-format off
#define SUCCEEDS(name) int name() { return 0; }
#define MAKES_HANDLE(name) int name(void** handle) { return makeHandle(handle); }
#define MULTIPLIES(name) int name() { trace("BLAS", blasStream, 0, blasUsesTf32 ? #name ":tf32" : #name); return 0; }
#define WAITS(name) int name() { trace("WAIT", nullptr, 0, #name); return 0; }

extern "C" {
SUCCEEDS(cuInit) SUCCEEDS(cuCtxSetCurrent) MAKES_HANDLE(cuDevicePrimaryCtxRetain) MAKES_HANDLE(cuCtxGetCurrent)
SUCCEEDS(__cudaRegisterFatBinaryEnd) SUCCEEDS(__cudaUnregisterFatBinary) SUCCEEDS(__cudaRegisterVar)
SUCCEEDS(cudaFuncSetAttribute)

MAKES_HANDLE(cudaStreamCreateWithPriority) MAKES_HANDLE(cudaEventCreateWithFlags) MAKES_HANDLE(cudaEventCreate)
WAITS(cudaStreamSynchronize) WAITS(cudaDeviceSynchronize) WAITS(cudaEventSynchronize)
SUCCEEDS(cudaEventRecord) SUCCEEDS(cudaEventRecordWithFlags) SUCCEEDS(cudaEventQuery) SUCCEEDS(cudaEventDestroy)
SUCCEEDS(cudaStreamQuery) SUCCEEDS(cudaStreamWaitEvent) SUCCEEDS(cudaStreamDestroy)
SUCCEEDS(cudaThreadExchangeStreamCaptureMode)

MAKES_HANDLE(cublasCreate_v2) MAKES_HANDLE(cublasLtMatrixLayoutCreate) MAKES_HANDLE(cublasLtMatmulPreferenceCreate)
SUCCEEDS(cublasDestroy_v2) SUCCEEDS(cublasSetWorkspace_v2) SUCCEEDS(cublasSetPointerMode_v2)
SUCCEEDS(cublasLtMatmulDescDestroy) SUCCEEDS(cublasLtMatmulDescSetAttribute) SUCCEEDS(cublasLtMatrixLayoutDestroy)
SUCCEEDS(cublasLtMatrixLayoutSetAttribute) SUCCEEDS(cublasLtMatmulPreferenceDestroy)
SUCCEEDS(cublasLtMatmulPreferenceSetAttribute)
MULTIPLIES(cublasLtMatmul) MULTIPLIES(cublasSgemm_v2) MULTIPLIES(cublasSgemv_v2) MULTIPLIES(cublasSgemmStridedBatched)
MULTIPLIES(cublasGemmStridedBatchedEx)
}

// The driver.
extern "C" {
// clang-format on

int cuDeviceGet(int* card, int index) {
    return answer(card, index);
}
int cuDeviceGetName(char* name, int size) {
    std::snprintf(name, size, "Mock sm_%d", capability());
    return 0;
}
int cuDeviceTotalMem_v2(std::size_t* bytes) {
    return answer(bytes, capacity());
}
int cuDeviceGetAttribute(int* value, int which) {
    return attribute(value, which);
}
int cuDriverGetVersion(int* version) {
    return answer(version, 13000);
}
int cuDevicePrimaryCtxGetState(int index, unsigned* flags, int* isActive) {
    *flags = 0;
    return answer<int>(isActive, driver().hasContext.at(index));
}

// Kernels.

void** __cudaRegisterFatBinary() {
    static void* module = nullptr;
    return &module;
}
void __cudaRegisterFunction(void** /*module*/, const char* kernel, char* /*symbol*/, const char* name) {
    driver().kernelNames[kernel] = name;
}
int __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t sharedMemory, void* stream) {
    return answer(&pushedShape, {grid, block, sharedMemory, stream});
}
int __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* sharedMemory, void** stream) {
    *grid = pushedShape.grid;
    *block = pushedShape.block;
    *sharedMemory = pushedShape.sharedMemory;
    return answer(stream, pushedShape.stream);
}
int __cudaGetKernel(const void** kernel, const void* function) {
    return answer(kernel, function);
}
int cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** /*arguments*/, std::size_t /*shared*/,
                     void* stream) {
    return launch(kernel, grid, block, stream);
}
int __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared, void* stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}
int cudaLaunchKernelExC(const cudaLaunchConfig_t* shape, const void* kernel) {
    return launch(kernel, shape->gridDim, shape->blockDim, shape->stream);
}
int cudaFuncGetAttributes(cudaFuncAttributes* attributes) {
    return answer(
        attributes,
        {.maxThreadsPerBlock = 1024, .numRegs = 32, .ptxVersion = capability(), .binaryVersion = capability()});
}
int cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* count) {
    return answer(count, 2);
}
int cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* count) {
    return answer(count, 2);
}

// Cards.

int cudaGetDeviceCount(int* count) {
    const auto error = static_cast<int>(setting("MOCK_COUNT_ERROR", 0));
    *count = error != 0 ? 0 : static_cast<int>(setting("MOCK_GPUS", 1));
    return error;
}
int cudaGetDevice(int* index) {
    return answer(index, currentCard);
}
int cudaSetDevice(int index) {
    currentCard = index;
    makeContext();
    return 0;
}
int cudaDriverGetVersion(int* version) {
    return answer(version, setting("MOCK_COUNT_ERROR", 0) != 0 ? 12080 : 13000);
}
int cudaRuntimeGetVersion(int* version) {
    return answer(version, 13000);
}
int cudaDeviceGetAttribute(int* value, int which) {
    return attribute(value, which);
}
int cudaGetDeviceProperties(cudaDeviceProp* card) {
    const bool isAmpere = capability() >= 80;
    *card = {.name = "Mock",
             .totalGlobalMem = capacity(),
             .sharedMemPerBlock = 49152,
             .regsPerBlock = 65536,
             .warpSize = 32,
             .maxThreadsPerBlock = 1024,
             .maxThreadsDim = {1024, 1024, 64},
             .maxGridSize = {0x7fffffff, 65535, 65535},
             .major = capability() / 10,
             .minor = capability() % 10};
    card->multiProcessorCount = multiprocessors;
    card->maxThreadsPerMultiProcessor = isAmpere ? 2048 : 1024;
    card->maxBlocksPerMultiProcessor = 32;
    card->sharedMemPerBlockOptin = card->sharedMemPerMultiprocessor = isAmpere ? sharedMemorySinceAmpere : 65536;
    card->regsPerMultiprocessor = 65536;
    card->l2CacheSize = 50 << 20;
    return 0;
}
int cudaGetDriverEntryPointByVersion(const char* /*name*/, void** function, unsigned /*version*/,
                                     unsigned long long /*flags*/, int* status) {
    if (status != nullptr) {
        *status = 0;
    }
    return answer(function, reinterpret_cast<void*>(&nothing));
}
int cudaDeviceGetPCIBusId(char* id, int size) {
    std::snprintf(id, size, "0000:00:00.0");
    return 0;
}
int cudaGetLastError() {
    const int error = lastError;
    lastError = 0;
    return error;
}
int cudaPeekAtLastError() {
    return lastError;
}

// Memory.

int cudaMalloc(void** block, std::size_t bytes) {
    makeContext();
    const std::lock_guard held(driver().mutex);
    if (driver().used + bytes > capacity()) {
        trace("FULL", nullptr, bytes);
        return fail(cudaErrorMemoryAllocation);
    }
    *block = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    driver().blocks[*block] = bytes;
    trace("MALLOC", nullptr, driver().used += bytes);
    return 0;
}
int cudaFree(void* block) {
    const std::lock_guard held(driver().mutex);
    if (block != nullptr) {
        munmap(block, driver().blocks[block]);
        trace("FREE", nullptr, driver().used -= driver().blocks[block]);
    }
    return 0;
}
int cudaMemGetInfo(std::size_t* free, std::size_t* total) {
    *total = capacity();
    return answer(free, capacity() - driver().used);
}
int cudaHostAlloc(void** block, std::size_t bytes) {
    const int failure = posix_memalign(block, 4096, bytes);
    const std::lock_guard held(driver().mutex);
    driver().pinnedBlocks[static_cast<const char*>(*block)] = bytes;
    return failure;
}
int cudaFreeHost(void* block) {
    const std::lock_guard held(driver().mutex);
    driver().pinnedBlocks.erase(static_cast<const char*>(block));
    std::free(block);
    return 0;
}
int cudaPointerGetAttributes(cudaPointerAttributes* attributes) {
    return answer(attributes, {});
}
int cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, int direction, void* stream) {
    if (direction == cudaMemcpyHostToDevice) {
        trace("TO_GPU", stream, bytes, isPinned(from) ? "pinned" : "pageable");
    } else if (direction == cudaMemcpyDeviceToHost) {
        std::memset(to, 0, bytes);
        trace("TO_HOST", stream, bytes);
    } else {
        trace("COPY", stream, bytes);
    }
    return 0;
}
int cudaMemcpy(void* to, const void* from, std::size_t bytes, int direction) {
    return cudaMemcpyAsync(to, from, bytes, direction, nullptr);
}
int cudaMemsetAsync(void* /*block*/, int /*value*/, std::size_t bytes, void* stream) {
    trace("MEMSET", stream, bytes);
    return 0;
}

// Streams.

int cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    *least = 0;
    return answer(greatest, -5);
}
int cudaStreamIsCapturing(void* /*stream*/, int* status) {
    return answer(status, 0);
}
int cudaStreamGetCaptureInfo(void* /*stream*/, int* status) {
    return answer(status, 0);
}

// cuBLAS.

int cublasSetStream_v2(void* /*handle*/, void* stream) {
    return answer(&blasStream, stream);
}
int cublasSetMathMode(void* /*handle*/, int mode) {
    constexpr int tf32TensorOpMath = 3;
    return answer(&blasUsesTf32, mode == tf32TensorOpMath);
}
int cublasLtMatmulDescCreate(void** handle, int computeType) {
    constexpr int compute32FastTf32 = 77;
    blasUsesTf32 = computeType == compute32FastTf32;
    return makeHandle(handle);
}
int cublasGetMathMode(void* /*handle*/, int* mode) {
    return answer(mode, 0);
}
int cublasGetPointerMode_v2(void* /*handle*/, int* mode) {
    return answer(mode, 0);
}
int cublasLtMatmulAlgoGetHeuristic(void*, void*, void*, void*, void*, void*, void*, int, void*, int* found) {
    return answer(found, 1);
}
int cublasGemmEx(void*, int, int, int m, int n, int k, void*, void*, int, int lda, void*, int, int ldb) {
    std::array<char, 96> shape{};
    std::snprintf(shape.data(), shape.size(), "cublasGemmEx:m%d,n%d,k%d,lda%d,ldb%d", m, n, k, lda, ldb);
    trace("BLAS", blasStream, 0, shape.data());
    return 0;
}
}
