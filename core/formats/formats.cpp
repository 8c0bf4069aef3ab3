#include "formats/formats.h"

#include "corpus/splits.h"
#include "formats/readers.h"
#include "worlds/settling.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace statelens {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t maxFilesInFolder = 200'000;
constexpr int maxFolderDepth = 8;

/// The split that a name such as "grids.v1.dev.json" states, or nothing if it states none or several.
std::string splitInName(const fs::path& name) {
    std::string text = name.string();
    std::ranges::replace_if(
        text, [](char letter) { return !std::isalpha(letter, std::locale::classic()); }, ' ');
    std::set<std::string> splits;
    for (const std::string& word : wordsOf(text)) {
        splits.insert(standardSplit(word));
    }
    splits.erase("");
    return splits.size() == 1 ? *splits.begin() : "";
}

/// `folder` is the one that the user named, or empty.
std::string splitOfFile(const fs::path& file, const fs::path& folder, bool isPublished) {
    std::string split;
    if (isPublished) {
        split = standardSplit(fs::absolute(file).lexically_normal().parent_path().filename().string());
    }
    for (const fs::path& part : folder.empty() ? fs::path() : file.parent_path().lexically_relative(folder)) {
        split = standardSplit(part.string()).empty() ? split : standardSplit(part.string());
    }
    return split.empty() && (isPublished || !folder.empty()) ? splitInName(file.filename()) : split;
}

void readWith(const Reader& reader, const SourceFile& file, const fs::path& folder, Reading& reading) {
    const std::size_t first = reading.transcripts().size();
    reading.noteFormat(reader.read(file, reading));
    const std::string split = splitOfFile(file.path, folder, reader.isPublished);
    for (Transcript& transcript : std::span(reading.transcripts()).subspan(first)) {
        transcript.split = transcript.split.empty() ? split : transcript.split;
    }
}

/// False for plain text, which any file could pass for.
bool readIfRecognised(const SourceFile& file, const fs::path& folder, Reading& reading) {
    // A later reader may accept what an earlier one does.
    for (const Reader& reader :
         {traceReader(), recordingReader(), openPiProceduresReader(), tripReader(), recipesReader(), proParaReader(),
          openPiStepsReader(), nativeReader(), sconeReader(), tableReader(), gameLogReader()}) {
        if (reader.recognises(file, reading.options())) {
            readWith(reader, file, folder, reading);
            return true;
        }
    }
    if (file.isJson()) {
        throw ForeignFile(file.path, file.lines.front().number,
                          R"(this JSON is in no known layout; a transcript needs "steps", each with "text")");
    }
    return false;
}

std::vector<fs::path> visibleFilesUnder(const fs::path& folder) {
    std::vector<fs::path> paths;
    try {
        fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
        for (std::size_t seen = 0; entry != fs::end(entry); ++entry) {
            const std::string name = entry->path().filename().string();
            const bool isHidden = name.starts_with('.') || name == "__MACOSX";
            if (isHidden || entry.depth() >= maxFolderDepth) {
                entry.disable_recursion_pending();
            }
            if (std::error_code ignored; !isHidden && entry->is_regular_file(ignored)) {
                paths.push_back(entry->path());
            }
            if (++seen > maxFilesInFolder) {
                throw FileError(folder, concat("has more than the limit of ", maxFilesInFolder, " files"));
            }
        }
    } catch (const fs::filesystem_error& failure) {
        throw FileError(folder, failure.code().message());
    }
    std::ranges::sort(paths);
    return paths;
}

bool isDocumentation(const fs::path& file) {
    const std::string name = asciiLower(file.stem().string());
    return name == "readme" || name == "license" || name == "licence" || file.extension() == ".md";
}

void readFolder(const fs::path& folder, Reading& reading) {
    constexpr std::size_t mostSkippedNamed = 10;
    std::vector<std::string> skipped;
    std::vector<fs::path> plainFiles;
    for (const fs::path& path : visibleFilesUnder(folder)) {
        if (isDocumentation(path) || !reading.claim(path)) {
            continue;
        }
        reading.attempt(path, "", [&] {
            try {
                if (!readIfRecognised(SourceFile(path), folder, reading)) {
                    plainFiles.push_back(path);
                }
            } catch (const ForeignFile& failure) {
                skipped.emplace_back(failure.what());
            } catch (const UnmappedTable& failure) {
                skipped.emplace_back(failure.what());
            }
        });
    }
    const bool takesPlainText = reading.transcripts().empty();
    for (const fs::path& path : plainFiles) {
        if (takesPlainText && asciiLower(path.extension().string()) == ".txt") {
            readWith(plainTextReader(), SourceFile(path), folder, reading);
        } else {
            skipped.emplace_back(FileError(path, "it is plain text, which a folder gives only if it holds .txt files "
                                                 "and no other transcripts")
                                     .what());
        }
    }
    Warning warning{"skipped_files", skipped.size(),
                    concat(skipped.size(), " files of ", folder.string(), " are in no known format, and are skipped."),
                    "Open such a file on its own to see why."};
    for (std::size_t index = 0; index < std::min(skipped.size(), mostSkippedNamed); ++index) {
        warning.cases.push_back("skipped " + skipped[index]);
    }
    if (skipped.size() > mostSkippedNamed) {
        warning.cases.push_back(concat("skipped ", skipped.size() - mostSkippedNamed, " more files"));
    }
    reading.warn(std::move(warning));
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
        corpus.warnings.push_back({"repeated_ids", renamed.size(),
                                   concat("repeated ids were numbered, as in \"", renamed.front()->id, "\" (",
                                          renamed.size(), " of ", corpus.transcripts.size(), " transcripts)."),
                                   "Check that no transcript is there twice."});
    }
}

} // namespace

Corpus readCorpus(const fs::path& path, const Task& task, const ReadOptions& options) {
    Reading reading(options, task);
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
        readFolder(path, reading);
    } else if (const SourceFile file(path); !readIfRecognised(file, {}, reading)) {
        if (asciiLower(path.extension().string()).starts_with(".json")) {
            throw FileError(path, file.lines.front().number,
                            "the file is named as JSON, but starts with other text, such as a comment or a code fence");
        }
        readWith(plainTextReader(), file, {}, reading);
    }
    Corpus corpus = reading.finish(path);
    if (corpus.transcripts.empty()) {
        throw FileError(path, "it holds no transcripts" +
                                  (corpus.warnings.empty() ? "" : "; " + linesOf(corpus.warnings).front()));
    }
    makeIdsUnique(corpus);
    settleWorlds(corpus, options.world.get(), path, task);
    return corpus;
}

} // namespace statelens
