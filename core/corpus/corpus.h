#pragma once

#include "corpus/transcript.h"
#include "support/warning.h"

#include <string>
#include <vector>

namespace statelens {

struct Corpus {
    std::string format; ///< of the source, such as "native"
    std::vector<Transcript> transcripts;
    Warnings warnings; ///< about what reading it has skipped or doubted
    /// The lowest number that the source gives a step, if it is a table that numbers them.
    std::optional<std::size_t> firstStepNumber;
};

/// The context that ends with a step. Its next sentence, if there is one, is the following step.
struct Example {
    std::size_t transcript = 0;
    std::size_t step = 0;

    auto operator<=>(const Example&) const = default;
};

std::size_t stepCount(const Corpus& corpus);
/// Sorted by name.
std::vector<std::string> layersOf(const Corpus& corpus);
/// The implausible stories that can be tested against a plausible one.
struct StoryPair {
    Example plausible; ///< the context before the breakpoint
    Example implausible;
};
/// The pairs of one group are adjacent.
std::vector<StoryPair> storyPairsOf(const Corpus& corpus);

/// The number of transcripts in each split; "" counts those without one.
std::map<std::string, std::size_t> splitSizes(const Corpus& corpus);

/// A corpus that holds one split, or none, is returned whole: the user chose it for the purpose. Of several splits
/// this takes the named one, and throws an Error if it is missing.
Corpus selectSplit(Corpus corpus, const std::string& split);

} // namespace statelens
