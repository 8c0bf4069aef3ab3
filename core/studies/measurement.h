#pragma once

#include "answers/decodings/decoding.h"

namespace statelens {

/// How a series of a study decodes its samples.
struct SeriesDecoding {
    Decoding decoding = Decoding::Plain;
    std::size_t pool = usualPool;
    std::string reranker; ///< the key of its stage

    /// Such as "checked-24". It is empty for the plain decoding.
    std::string name() const;
    /// Throws a UsageError for what name() cannot have given.
    static SeriesDecoding named(const std::string& name);
};

/// One figure of a stage, which is stored on its own. Several series can decode one model, so a metric does not name
/// it.
struct Measurement {
    std::string metric;
    SeriesDecoding decoding;

    /// The metric's name, or one such as "coherence@checked-24".
    std::string name() const;
    static Measurement named(const std::string& name);
};

} // namespace statelens
