#pragma once

#include "corpus/corpus.h"
#include "corpus/edition.h"

#include <cstdint>
#include <set>
#include <string_view>

namespace statelens {

/// "train", "dev" or "test" for the usual names of these, such as "Validation"; otherwise empty.
std::string standardSplit(std::string_view name);

/// Gives about a tenth of the transcripts the split "dev", as many "test" if `withTest`, and the rest "train". A
/// group stays together, and so do transcripts with the same text. False, with nothing changed, if they are too few.
bool drawSplits(Corpus& corpus, std::uint64_t seed, bool withTest, Edition edition = currentEdition);

/// The transcript's text without regard to ids or states. It is the same on every machine, so it can be stored.
std::uint64_t textHash(const Transcript& transcript);

using TextHashes = std::set<std::uint64_t>;
TextHashes textHashesOf(const Corpus& corpus);

/// Counts the transcripts whose whole text is among the training texts. `role` is "dev" or "evaluated".
Warning seenInTraining(const Corpus& corpus, const TextHashes& training, const std::string& role);
/// Counts the transcripts that selecting train, dev or test leaves out, since they name no split or another one.
Warning unusedTranscripts(const Corpus& corpus);
/// Counts the transcripts that are about to be trained on, though their own split is dev or test.
Warning reservedTranscripts(const Corpus& training);

} // namespace statelens
