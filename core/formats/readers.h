#pragma once

#include "formats/reading.h"

namespace statelens {

/// One file format.
struct Reader {
    /// True for a damaged file of this format too, so that `read` can say what is wrong with it.
    bool (*recognises)(const SourceFile& file, const ReadOptions& options);
    /// Adds the transcripts, each with an id, which may repeat, and gives the format's name.
    std::string (*read)(const SourceFile& file, Reading& reading);
    /// Published files are named after their split, as a user's own need not be.
    bool isPublished = false;
};

Reader nativeReader();
Reader tableReader();
Reader plainTextReader();
Reader gameLogReader();
Reader traceReader();
Reader recordingReader();
Reader sconeReader();
Reader tripReader();
Reader recipesReader();
Reader openPiStepsReader();
Reader openPiProceduresReader();
Reader proParaReader();

} // namespace statelens
