#include "formats/formats.h"

#include "corpus/splits.h"
#include "formats/files/file_store.h"
#include "formats/readers.h"
#include "worlds/settling.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace statelens {

namespace fs = std::filesystem;

namespace {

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

bool isDocumentation(const fs::path& file) {
    const std::string name = asciiLower(file.stem().string());
    return name == "readme" || name == "license" || name == "licence";
}

/// Hands each file to its reader, and accounts for those that none takes.
class FileWalk {
public:
    FileWalk(Reading& reading, const Task& task)
        : reading_(reading), options_(reading.options()), store_(options_, task) {}

    void read(const fs::path& path) {
        FileStore::Contents contents = contentsOf(path);
        std::error_code ignored;
        const bool isOneFile = contents.names.size() == 1 && !fs::is_directory(path, ignored) &&
                               (contents.folder.empty() || packingOf(contents.names.front()) == Packing::None);
        if (isOneFile) {
            readAlone(store_.open(contents.names.front()), contents.folder);
        } else {
            readFolder(path, contents.names, 0);
        }
        warnOfSkipped(path);
        if (const std::vector<std::string>& cells = store_.cellsWithoutValue(); !cells.empty()) {
            reading_.warn({"missing_values", cells.size(),
                           concat(cells.front(),
                                  ": cells with an error, or a formula without a stored result, are "
                                  "taken as blank (",
                                  cells.size(), " in all)."),
                           "Open the workbook in a spreadsheet, mend them, and save it."});
        }
    }

private:
    FileStore::Contents contentsOf(const fs::path& path) {
        FileStore::Contents contents = store_.contentsOf(path);
        skipped_.insert(skipped_.end(), contents.skipped.begin(), contents.skipped.end());
        return contents;
    }

    void skip(const fs::path& file, std::string_view cause) { skipped_.emplace_back(FileError(file, cause).what()); }

    /// Gives the split to the transcripts from `first` on that name none.
    void fillSplit(std::size_t first, const std::string& split) {
        for (Transcript& transcript : std::span(reading_.transcripts()).subspan(first)) {
            transcript.split = transcript.split.empty() ? split : transcript.split;
        }
    }

    void readWith(const Reader& reader, const SourceFile& file, const fs::path& folder) {
        const std::size_t first = reading_.transcripts().size();
        reading_.noteFormat(reader.read(file, reading_));
        fillSplit(first, splitOfFile(file.name, folder, reader.isPublished));
    }

    /// False for plain text, unless the user has named that format.
    bool readIfRecognised(const SourceFile& file, const fs::path& folder) {
        if (!options_.format.empty()) {
            readWith(readerNamed(options_.format), file, folder);
            return true;
        }
        for (const Reader& reader : std::span(allReaders()).first(allReaders().size() - 1)) {
            if (reader.since <= options_.edition && reader.recognises(file, options_)) {
                readWith(reader, file, folder);
                return true;
            }
        }
        if (file.isJson()) {
            throw ForeignFile(file.path, file.lines.front().number,
                              R"(this JSON is in no known layout; a transcript needs "steps", each with "text")");
        }
        return false;
    }

    void readAlone(const SourceFile& file, const fs::path& folder) {
        if (readIfRecognised(file, folder)) {
            return;
        }
        if (asciiLower(file.name.extension().string()).starts_with(".json")) {
            throw FileError(file.path, file.lines.front().number,
                            "the file is named as JSON, but starts with other text, such as a comment or a code fence");
        }
        readWith(plainTextReader(), file, folder);
    }

    /// A fault of the file is a bad record, and a file of another kind is only skipped.
    void attemptFile(const fs::path& name, const std::function<void()>& read) {
        reading_.attempt(name, "", [&] {
            try {
                read();
            } catch (const ForeignFile& failure) {
                skipped_.emplace_back(failure.what());
            } catch (const UnmappedTable& failure) {
                skipped_.emplace_back(failure.what());
            }
        });
    }

    /// People keep a packed file beside what they unpacked or exported from it.
    bool hasUnpackedCopy(const fs::path& name) const {
        const auto isThere = [&](const char* ending) {
            return store_.exists(fs::path(name).replace_extension(ending));
        };
        return packingOf(name) == Packing::Compressed ? isThere("") : isThere(".csv") || isThere(".tsv");
    }

    /// Replaces compressed files and workbooks by what they hold, and moves archives to their own list.
    std::vector<fs::path> unpackFiles(const std::vector<fs::path>& names, std::vector<fs::path>& archives) {
        std::vector<fs::path> files;
        for (const fs::path& name : names) {
            const Packing packing = keepsEarlierRules(options_) ? Packing::None : packingOf(name);
            if (packing == Packing::None) {
                files.push_back(name);
            } else if (packing == Packing::Archive) {
                archives.push_back(name);
            } else if (hasUnpackedCopy(name)) {
                skip(name, "it is taken for a copy of the file of the same name beside it");
            } else {
                attemptFile(name, [&] { std::ranges::copy(contentsOf(name).names, std::back_inserter(files)); });
            }
        }
        return files;
    }

    /// `depth` counts the archives around the folder.
    void readFolder(const fs::path& folder, const std::vector<fs::path>& names, int depth) {
        constexpr int deepestArchive = 2;
        const std::size_t before = reading_.transcripts().size();
        std::vector<fs::path> archives;
        std::vector<fs::path> plainFiles;
        for (const fs::path& name : unpackFiles(names, archives)) {
            if (isDocumentation(name) || !reading_.claim(name)) {
                continue;
            }
            attemptFile(name, [&] {
                const std::size_t first = reading_.transcripts().size();
                if (name.extension() == ".md" && options_.format.empty()) {
                    skip(name, "it is Markdown, which a folder gives only if its format is named");
                } else if (!readIfRecognised(store_.open(name), folder)) {
                    plainFiles.push_back(name);
                } else if (packingOf(name.parent_path()) == Packing::Workbook && name.parent_path() != folder) {
                    fillSplit(first, splitInName(name.parent_path().filename()));
                }
            });
        }
        const bool hasOthers = reading_.transcripts().size() > before;
        for (const fs::path& name : plainFiles) {
            if (!hasOthers && asciiLower(name.extension().string()) == ".txt") {
                readWith(plainTextReader(), store_.open(name), folder);
            } else {
                skip(name,
                     "it is plain text, which a folder gives only if it holds .txt files and no other transcripts");
            }
        }
        const bool takesArchives = reading_.transcripts().size() == before && depth < deepestArchive;
        for (const fs::path& name : archives) {
            if (takesArchives) {
                const std::size_t first = reading_.transcripts().size();
                attemptFile(name, [&] { readFolder(name, contentsOf(name).names, depth + 1); });
                fillSplit(first, splitOfFile(name, folder, false));
            } else {
                skip(name, "it is an archive, which is opened only where there are no other transcripts, two deep");
            }
        }
    }

    void warnOfSkipped(const fs::path& source) {
        constexpr std::size_t mostNamed = 10;
        Warning warning{
            "skipped_files", skipped_.size(),
            concat(skipped_.size(), " files of ", source.string(), " are in no known format, and are skipped."),
            "Open such a file on its own to see why."};
        for (std::size_t index = 0; index < std::min(skipped_.size(), mostNamed); ++index) {
            warning.cases.push_back("skipped " + skipped_[index]);
        }
        if (skipped_.size() > mostNamed) {
            warning.cases.push_back(concat("skipped ", skipped_.size() - mostNamed, " more files"));
        }
        reading_.warn(std::move(warning));
    }

    Reading& reading_;
    const ReadOptions& options_;
    FileStore store_;
    std::vector<std::string> skipped_;
};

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
    FileWalk(reading, task).read(path);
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
