#pragma once

#include "doctor/checks.h"
#include "models/learner.h"

/// The kinds of check that checksFor() puts together, and what they share.
namespace statelens {

/// Small models with `compute`, against LibTorch's plain fp32 operators on the processor.
std::vector<Check> arithmeticChecks(const Compute& compute, ModelFamily family, const std::filesystem::path& scratch);
/// Short runs of every method on generated Alchemy, and what is asked of a run afterwards.
std::vector<Check> methodChecks(const DeviceInfo& device, const std::filesystem::path& scratch);
/// Training and scoring in less memory than they first ask for.
std::vector<Check> memoryChecks(const DeviceInfo& device);
/// Times training steps of a model of BART-base's size.
Check speedCheck(const Compute& compute);

/// A difference that is not a number fails.
CheckResult differenceOf(double difference, double tolerance);

/// Tokens of a vocabulary, other than the special ones.
TokenIds drawTokens(Random& random, std::size_t count, std::int64_t vocabulary);
std::vector<TokenIds> sourcesOf(std::span<const TrainingExample> batch);

} // namespace statelens
