#pragma once

#include "worlds/generation.h"

namespace statelens::boxes {

/// Draws transcripts as Kim and Schuster (2023) describe it.
class BoxesGenerator final : public Generator {
public:
    std::size_t usualLength() const override { return 12; }
    Transcript generate(Random& random, const TranscriptShape& shape) const override;
};

} // namespace statelens::boxes
