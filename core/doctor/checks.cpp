#include "doctor/check_kinds.h"

#include "training/language_model.h"

#include <algorithm>

namespace statelens {
namespace {

std::vector<Compute> waysToCompute(const DeviceInfo& device) {
    std::vector<Compute> ways{{device.name}};
    if (device.hasTf32Instructions) {
        ways.push_back({device.name, Precision::Tf32});
    }
    if (device.hasBf16Instructions) {
        ways.push_back({device.name, Precision::Bf16});
    }
    if (!device.isGpu()) {
        ways.push_back({device.name, ways.back().precision, true});
    }
    return ways;
}

} // namespace

std::vector<CheckGroup> checksFor(const DeviceInfo& device, bool isFull, const std::filesystem::path& scratch) {
    std::vector<CheckGroup> groups;
    for (const Compute& compute : waysToCompute(device)) {
        const std::string title =
            nameOf(compute.precision) + (compute.portableKernels ? ", with the code that GPUs run" : "");
        groups.push_back({title, arithmeticChecks(compute, ModelFamily::Bart, scratch)});
        if (isFull) {
            groups.push_back({title + ", T5", arithmeticChecks(compute, ModelFamily::T5, scratch)});
            groups.push_back({title + ", decoder-only", arithmeticChecks(compute, ModelFamily::Llama, scratch)});
        }
    }
    if (isFull) {
        groups.push_back({"methods", methodChecks(device, scratch)});
        groups.push_back({"a full memory", memoryChecks(device)});
        groups.push_back(
            {"speed", {speedCheck({device.name, device.hasBf16Instructions ? Precision::Bf16 : Precision::Fp32})}});
    }
    return groups;
}

CheckResult runCheck(const Check& check, const Task& task) {
    try {
        return check.run(task);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& failure) {
        // LibTorch puts a stack trace after its message.
        const std::string_view message = split(failure.what(), "\nException raised from").front();
        return {CheckResult::Outcome::Failed, simplified(message)};
    }
}

CheckResult differenceOf(double difference, double tolerance) {
    return {difference <= tolerance ? CheckResult::Outcome::Passed : CheckResult::Outcome::Failed,
            concat("differs by ", difference, " (limit ", tolerance, ")")};
}

TokenIds drawTokens(Random& random, std::size_t count, std::int64_t vocabulary) {
    constexpr std::int64_t specialTokens = 3;
    TokenIds tokens(count);
    for (TokenId& token : tokens) {
        token = static_cast<TokenId>(specialTokens + random.below(vocabulary - specialTokens));
    }
    return tokens;
}

std::vector<TokenIds> sourcesOf(std::span<const TrainingExample> batch) {
    std::vector<TokenIds> sources;
    std::ranges::transform(batch, std::back_inserter(sources), &TrainingExample::source);
    return sources;
}

} // namespace statelens
