#pragma once

#include "corpus/corpus.h"
#include "corpus/edition.h"
#include "support/task.h"

#include <filesystem>

namespace statelens {

struct ReadOptions {
    /// The header of the column, or the JSON key, that plays each role, where that is not the role's own name.
    std::map<std::string, std::string> columns;
    /// Leaves out the records that cannot be read, and lists them among the warnings.
    bool skipBadRecords = false;
    Edition edition = currentEdition;
    /// The transcripts belong to this world, whatever their file says.
    std::shared_ptr<const World> world;
    std::string format;   ///< one of formatNames(), or empty to recognise each file by its content
    std::string encoding; ///< as iconv names it, or empty for UTF-8
};

std::vector<std::string> formatNames();

/// Some records cannot be read, and others can. The message lists the first few.
class BadRecords : public Error {
public:
    /// Each problem names its file and line.
    explicit BadRecords(std::vector<std::string> problems);
    const std::vector<std::string>& problems() const { return problems_; }

private:
    std::vector<std::string> problems_;
};

/// A table, or JSON records, whose columns cannot be told by their names.
class UnmappedTable : public FileError {
public:
    using FileError::FileError;
};

/// Reads a file, or a folder or an archive with all that it holds, in any supported format. Transcripts
/// come back with unique ids, a known domain and at least one step. Bad input is an Error that names the file.
Corpus readCorpus(const std::filesystem::path& path, const Task& task = {}, const ReadOptions& options = {});

/// The native file: JSON Lines, one transcript a line.
std::string toNativeText(const std::vector<Transcript>& transcripts);

} // namespace statelens
