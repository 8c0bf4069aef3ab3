#pragma once

// The parts of a world that make transcripts.

#include "corpus/corpus.h"
#include "support/random.h"

#include <functional>
#include <span>

namespace statelens {

class World;

struct TranscriptShape {
    std::size_t length = 0;   ///< sentences after the opening; 0 is the generator's usual number
    std::size_t scramble = 0; ///< moves that are made before the opening, and not told
};

class Generator {
public:
    virtual ~Generator() = default;

    virtual std::size_t usualLength() const = 0;
    /// A new transcript with gold states, and without an id. It is shorter than asked if nothing more can happen. A
    /// shape that it cannot give is a UsageError.
    virtual Transcript generate(Random& random, const TranscriptShape& shape) const = 0;
};

/// Makes a transcript with gold states and this many sentences after its opening.
using Recombiner = std::function<Transcript(std::size_t sentences, Random& random)>;

/// Makes more training data from what there is. This one makes none.
class Augmenter {
public:
    virtual ~Augmenter() = default;

    /// The same wording in a slightly different world, with states to match and the same annotated steps.
    virtual Transcript vary(const Transcript& transcript, Random& /*random*/) const { return transcript; }
    /// Whether it can carry a corpus's sentences out in new situations. Otherwise recombiner() throws.
    virtual bool canRecombine() const { return false; }
    /// It uses only the sentences within or next after these contexts.
    virtual Recombiner recombiner(const Corpus& corpus, std::span<const Example> contexts) const;
};

/// A longer corpus extends a shorter one of the same seed. Its texts all differ, unless a warning says otherwise.
Corpus generateCorpus(const World& world, std::size_t count, std::uint64_t seed, const TranscriptShape& shape = {},
                      const Task& task = {});
inline std::vector<Transcript> generateTranscripts(const World& world, std::size_t count, std::uint64_t seed) {
    return generateCorpus(world, count, seed).transcripts;
}

} // namespace statelens
