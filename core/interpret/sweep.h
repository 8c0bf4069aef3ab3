#pragma once

#include "interpret/pair.h"
#include "support/warning.h"

namespace statelens {

/// "residual", "attention", "mlp" and "head", in the order of Site.
std::vector<std::string> siteNames();
std::string nameOf(Site site);
/// Throws a UsageError that lists the sites.
Site siteNamed(const std::string& name);

/// Positions that are patched together, counted as in Patch.
struct Stretch {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::int64_t head = 0;
};

/// A stretch for each of the first so many positions.
std::vector<Stretch> eachPosition(std::int64_t count);
/// A stretch for each head, over all positions.
std::vector<Stretch> eachHead(std::size_t heads);

/// One pair under each patch.
struct Sweep {
    Preference preference;
    /// By layer and stretch, what the patch adds to the corrupted difference. It is absent where the layer has none of
    /// the stretch's positions.
    std::vector<std::vector<std::optional<double>>> gains;
};

/// Over the first `layers` layers, counted as in Patch. With `needsGap`, a pair that the model does not tell apart gets
/// no gains.
Sweep sweepPair(const Model& model, const TokenPair& pair, Site site, std::span<const Stretch> stretches,
                std::size_t layers, bool needsGap, const Task& task);
/// Gives a pair's own progress no say, and reports how many of the pairs are done.
Task taskOfPair(const Task& task, std::size_t done, std::size_t total);

/// What `patch` prints.
struct MeanSweep {
    Preference preference;
    /// By layer of the stack that reads, and then by token or head. They are absent if clean equals corrupted.
    std::vector<std::vector<std::optional<double>>> effects;
    Warnings warnings;
};

/// Unless the site is Site::Head, the pairs must all have the same length.
MeanSweep meanSweep(const Model& model, std::span<const Pair> pairs, Site site, const Task& task);
/// A gain on the scale on which the corrupted text is 0 and the clean one 1. Nothing if those two do not differ.
std::optional<double> effectOf(double gain, double gap);

Json toJson(const MeanSweep& sweep);

} // namespace statelens
