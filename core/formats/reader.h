#pragma once

#include "corpus/transcript.h"
#include "support/task.h"
#include "support/text_file.h"

#include <optional>
#include <span>

namespace statelens {

inline constexpr std::size_t maxLineBytes = 16'000'000;
inline constexpr std::size_t maxTranscripts = 1'000'000;
inline constexpr std::size_t maxStepsPerTranscript = 10'000;
inline constexpr std::size_t maxStepBytes = 100'000;
inline constexpr std::size_t maxFactsPerState = 10'000;
inline constexpr std::size_t maxFieldsPerObject = 1'000;

/// The lines of one text file, blank ones left out. There is at least one.
struct SourceFile {
    std::filesystem::path path;
    std::span<const Line> lines;
};

/// A file in no supported format, as opposed to a damaged one. In a folder it is only worth a warning.
class ForeignFile : public FileError {
public:
    using FileError::FileError;
    explicit ForeignFile(const FileError& failure) : FileError(failure) {}
};

/// One file format.
class Reader {
public:
    virtual ~Reader() = default;

    virtual std::string format() const = 0;
    /// True for a damaged file of this format too, so that read() can say what is wrong with it.
    virtual bool recognises(const SourceFile& file) const = 0;
    /// The transcripts in order, each with an id, which may repeat. Bad input is a FileError.
    virtual std::vector<Transcript> read(const SourceFile& file, const Task& task) const = 0;
};

/// For formats with one transcript a line: applies the limits, reports progress, and adds the file and line to an Error
/// from `readLine`, which returns nothing for a line that it skips.
std::vector<Transcript> readTranscriptLines(const SourceFile& file, const Task& task,
                                            const std::function<std::optional<Transcript>(const Line&)>& readLine);

/// Throws an Error such as "12000 steps are more than the limit of 10000".
void requireWithinLimit(std::size_t count, std::size_t limit, std::string_view what);

} // namespace statelens
