#pragma once

#include "formats/reading.h"

namespace statelens {

/// One file format.
struct Reader {
    const char* name; ///< by which the user asks for it
    /// True for a damaged file of this format too, so that `read` can say what is wrong with it.
    bool (*recognises)(const SourceFile& file, const ReadOptions& options);
    /// Adds the transcripts, each with an id, which may repeat, and gives the format's name. If the user has
    /// named the format, the file can be one that `recognises` refuses.
    std::string (*read)(const SourceFile& file, Reading& reading);
    /// Published files are named after their split, as a user's own need not be.
    bool isPublished = false;
    bool readsJson = false;
    Edition since = Edition::First;
};

/// In the order in which they are tried, since a later one may accept what an earlier one does. Plain text, which any
/// file could pass for, is the last.
const std::vector<Reader>& allReaders();
/// Throws a UsageError that lists the names.
const Reader& readerNamed(const std::string& name);

Reader nativeReader();
Reader chatReader();
Reader recordsReader();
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
Reader proParaGridReader();
Reader babiReader();

} // namespace statelens
