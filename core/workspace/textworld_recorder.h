#pragma once

#include "corpus/corpus.h"
#include "support/task.h"

namespace statelens {

struct RecordingOptions {
    std::int64_t count = 100; ///< transcripts
    std::int64_t seed = 1;
    std::int64_t playsPerGame = 4;
    std::int64_t lowestLevel = 11;
    std::int64_t highestLevel = 23;
    std::int64_t commands = 12; ///< the most in a play
    double explore = 0.7;       ///< the chance that a command leaves the walkthrough
};

/// No Python here has the textworld package. The message says what installTextWorld() would do.
class TextWorldMissing : public Error {
public:
    using Error::Error;
};

/// Makes and plays Treasure Hunter games with the real engine, in the Python that STATELENS_PYTHON names, or else the
/// application's own, or else python3.
Corpus recordTextWorld(const RecordingOptions& options, const Task& task);
/// That Python, or a TextWorldMissing.
std::string findTextWorld(const Task& task);
/// Into the application's own Python environment, which it creates if need be.
void installTextWorld(const Task& task);

Corpus corpusOfRecording(std::string_view recording, const Task& task);

} // namespace statelens
