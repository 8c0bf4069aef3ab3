#include "worlds/generation.h"

#include "corpus/splits.h"
#include "worlds/world.h"

namespace statelens {

Recombiner Augmenter::recombiner(const Corpus& corpus, std::span<const Example> /*contexts*/) const {
    throw UsageError(concat("recombine needs a simulator that carries sentences out in new situations, and ",
                            worldOf(corpus).name(), " has none"));
}

Corpus generateCorpus(const World& world, std::size_t count, std::uint64_t seed, const TranscriptShape& shape,
                      const Task& task) {
    constexpr std::size_t mostTries = 20;
    const Generator& generator = world.generator();
    const TranscriptShape wanted{shape.length > 0 ? shape.length : generator.usualLength(), shape.scramble};
    const Random root = Random(seed).fork("transcripts");
    Corpus corpus{"generated"};
    TextHashes texts;
    std::size_t repeated = 0;
    std::size_t tooShort = 0;
    for (std::size_t index = 0; index < count; ++index) {
        task.advance({"Generating", static_cast<std::int64_t>(index), static_cast<std::int64_t>(count)});
        // A new text is worth more than a long one, since equal texts cannot be split apart.
        const auto meritOf = [&](const Transcript& one) {
            return std::pair(!texts.contains(textHash(one)), one.steps.size());
        };
        Random random = root.fork(index);
        Transcript best = generator.generate(random, wanted);
        for (std::size_t tries = 1; tries < mostTries && meritOf(best) < std::pair(true, wanted.length + 1); ++tries) {
            if (Transcript other = generator.generate(random, wanted); meritOf(other) > meritOf(best)) {
                best = std::move(other);
            }
        }
        repeated += texts.insert(textHash(best)).second ? 0 : 1;
        tooShort += best.steps.size() <= wanted.length ? 1 : 0;
        best.id = concat(world.name(), "-", seed, "-", index + 1);
        world.adopt(corpus.transcripts.emplace_back(std::move(best)));
    }
    addWarning(corpus.warnings, {"repeated_transcripts", repeated,
                                 concat(repeated, " of ", count, " generated transcripts repeat the text of another."),
                                 "Raise --length or --scramble, or add problems."});
    addWarning(corpus.warnings, {"short_transcripts", tooShort,
                                 concat(tooShort, " of ", count, " generated transcripts have fewer than ",
                                        wanted.length, " sentences, since nothing more could happen."),
                                 "Lower --length, or take larger problems."});
    return corpus;
}

} // namespace statelens
