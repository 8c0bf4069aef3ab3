#pragma once

#include "corpus/corpus.h"
#include "corpus/edition.h"
#include "support/task.h"

#include <filesystem>

namespace statelens {

struct ReadOptions {
    /// For tables: the header of the column that plays each role, where that is not the role's own name.
    std::map<std::string, std::string> columns;
    /// Leaves out the records that cannot be read, and lists them among the warnings.
    bool skipBadRecords = false;
    Edition edition = currentEdition;
    /// The transcripts belong to this world, whatever their file says.
    std::shared_ptr<const World> world;
};

/// Some records cannot be read, and others can. The message lists the first few.
class BadRecords : public Error {
public:
    /// Each problem names its file and line.
    explicit BadRecords(std::vector<std::string> problems);
    const std::vector<std::string>& problems() const { return problems_; }

private:
    std::vector<std::string> problems_;
};

/// A table whose columns cannot be told by their names.
class UnmappedTable : public FileError {
public:
    using FileError::FileError;
};

/// Reads a file, or a folder with those below it, in any supported format, which it recognises by content. Transcripts
/// come back with unique ids, a known domain and at least one step. Bad input is an Error that names the file.
Corpus readCorpus(const std::filesystem::path& path, const Task& task = {}, const ReadOptions& options = {});

/// The native file: JSON Lines, one transcript a line.
std::string toNativeText(const std::vector<Transcript>& transcripts);

} // namespace statelens
