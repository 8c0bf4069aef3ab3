#include "formats/formats.h"

#include "formats/native_reader.h"
#include "formats/scone_reader.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t maxFilesInFolder = 10'000;

std::string textOf(const fs::path& path) {
    try {
        return readTextFile(path);
    } catch (const FileError& failure) {
        throw ForeignFile(failure);
    }
}

Corpus readOneFile(const fs::path& path, const Task& task) {
    const std::string text = textOf(path);
    const std::vector<Line> lines = nonBlankLines(text);
    if (lines.empty()) {
        throw ForeignFile(path, "the file is empty");
    }
    const SourceFile file{path, lines};
    const NativeReader native;
    const SconeReader scone;
    for (const Reader* reader : std::array<const Reader*, 2>{&native, &scone}) {
        if (reader->recognises(file)) {
            return {.format = reader->format(), .transcripts = reader->read(file, task)};
        }
    }
    throw ForeignFile(path, lines.front().number,
                      "the format is not recognised; StateLens reads its own JSON Lines and SCONE's Alchemy files");
}

std::vector<fs::path> visibleEntriesOf(const fs::path& folder) {
    std::vector<fs::path> paths;
    try {
        for (const auto& entry : fs::directory_iterator(folder)) {
            if (!entry.path().filename().string().starts_with('.')) {
                paths.push_back(entry.path());
            }
            if (paths.size() > maxFilesInFolder) {
                throw FileError(folder, concat("has more than the limit of ", maxFilesInFolder, " files"));
            }
        }
    } catch (const fs::filesystem_error& failure) {
        throw FileError(folder, failure.code().message());
    }
    std::ranges::sort(paths);
    return paths;
}

Corpus readFolder(const fs::path& folder, const Task& task) {
    Corpus corpus;
    std::vector<std::string> formats;
    for (const fs::path& path : visibleEntriesOf(folder)) {
        throwIfStopped(task.stop);
        try {
            if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
                throw ForeignFile(path, "it is not a plain file");
            }
            Corpus part = readOneFile(path, task);
            std::ranges::move(part.transcripts, std::back_inserter(corpus.transcripts));
            if (std::ranges::count(formats, part.format) == 0) {
                formats.push_back(part.format);
            }
        } catch (const ForeignFile& failure) {
            corpus.warnings.push_back(concat("skipped ", failure.what()));
        }
    }
    if (corpus.transcripts.empty()) {
        throw FileError(folder, "the folder holds no transcripts" +
                                    (corpus.warnings.empty() ? "" : "; " + corpus.warnings.front()));
    }
    corpus.format = join(formats, ", ");
    return corpus;
}

/// The second "x" becomes "x#2".
void makeIdsUnique(Corpus& corpus) {
    std::unordered_set<std::string> taken;
    for (const Transcript& transcript : corpus.transcripts) {
        taken.insert(transcript.id);
    }
    std::unordered_map<std::string, std::size_t> uses;
    std::vector<const Transcript*> renamed;
    for (Transcript& transcript : corpus.transcripts) {
        const std::string id = transcript.id;
        if (std::size_t& use = ++uses[id]; use > 1) {
            while (!taken.insert(transcript.id = id + '#' + std::to_string(use)).second) {
                ++use;
            }
            renamed.push_back(&transcript);
        }
    }
    if (!renamed.empty()) {
        corpus.warnings.push_back(concat("repeated ids were numbered, as in \"", renamed.front()->id, "\" (",
                                         renamed.size(), " of ", corpus.transcripts.size(), " transcripts)"));
    }
}

} // namespace

Corpus readCorpus(const fs::path& path, const Task& task) {
    std::error_code ignored;
    Corpus corpus = fs::is_directory(path, ignored) ? readFolder(path, task) : readOneFile(path, task);
    makeIdsUnique(corpus);
    return corpus;
}

} // namespace statelens
