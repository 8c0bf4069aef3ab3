#pragma once

#include "corpus/corpus.h"
#include "support/task.h"

#include <filesystem>
#include <string>

namespace statelens {

/// Reads a file, or the files of a folder, in any supported format, which it recognises by content. Transcripts come
/// back with unique ids, a known domain and at least one step. Bad input is a FileError.
Corpus readCorpus(const std::filesystem::path& path, const Task& task = {});

/// The native file: JSON Lines, one transcript a line.
std::string toNativeText(const std::vector<Transcript>& transcripts);

} // namespace statelens
