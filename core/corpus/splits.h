#pragma once

#include "corpus/corpus.h"

#include <cstdint>
#include <string_view>

namespace statelens {

/// "train", "dev" or "test" for the usual names of these, such as "Validation"; otherwise empty.
std::string standardSplit(std::string_view name);

/// Gives about a tenth of the transcripts the split "dev", as many "test" if `withTest`, and the rest "train". A
/// group stays together, and so do transcripts with the same text. False, with nothing changed, if they are too few.
bool drawSplits(Corpus& corpus, std::uint64_t seed, bool withTest);

/// The transcript's text without regard to ids or states.
std::size_t textHash(const Transcript& transcript);

} // namespace statelens
