#include "formats/files/file_store.h"

#include "formats/files/terminal.h"
#include "formats/files/unsupported.h"
#include "formats/files/workbook.h"
#include "formats/readers.h"
#include "support/files.h"

#include <algorithm>

namespace statelens {

namespace fs = std::filesystem;

namespace {

constexpr int maxFolderDepth = 8;

bool isHiddenName(const fs::path& name) {
    return name.string().starts_with('.') || name == "__MACOSX";
}

std::string tooDeep(const fs::path& path) {
    return FileError(path, concat("it lies deeper than the limit of ", maxFolderDepth, " folders")).what();
}

FileStore::Contents contentsOnDisk(const fs::path& folder) {
    FileStore::Contents contents{folder};
    try {
        fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
        for (std::size_t seen = 0; entry != fs::end(entry); ++entry) {
            std::error_code ignored;
            if (isHiddenName(entry->path().filename())) {
                entry.disable_recursion_pending();
            } else if (entry->is_regular_file(ignored)) {
                contents.names.push_back(entry->path());
            } else if (!entry->is_directory(ignored)) {
                contents.skipped.emplace_back(FileError(entry->path(), "it is a broken link, or no file").what());
            } else if (entry.depth() >= maxFolderDepth) {
                entry.disable_recursion_pending();
                contents.skipped.push_back(tooDeep(entry->path()));
            }
            if (++seen > maxFilesInFolder) {
                throw FileError(folder, concat("has more than the limit of ", maxFilesInFolder, " files"));
            }
        }
    } catch (const fs::filesystem_error& failure) {
        throw FileError(folder, failure.code().message());
    }
    std::ranges::sort(contents.names);
    return contents;
}

/// Word, OpenDocument and others are zip files too, whose parts would only be listed as XML.
bool isOfficeDocument(const Archive& archive) {
    return std::ranges::any_of(archive.members, [](const ArchiveMember& member) {
        return member.name == "[Content_Types].xml" || member.name == "mimetype";
    });
}

} // namespace

Packing packingOf(const fs::path& name) {
    static const std::map<std::string, Packing> endings{{".gz", Packing::Compressed}, {".bz2", Packing::Compressed},
                                                        {".xz", Packing::Compressed}, {".zst", Packing::Compressed},
                                                        {".xlsx", Packing::Workbook}, {".xlsm", Packing::Workbook},
                                                        {".zip", Packing::Archive},   {".tar", Packing::Archive},
                                                        {".tgz", Packing::Archive},   {".7z", Packing::Archive}};
    const auto found = endings.find(asciiLower(name.extension().string()));
    if (found == endings.end()) {
        return Packing::None;
    }
    return asciiLower(name.stem().extension().string()) == ".tar" ? Packing::Archive : found->second;
}

FileStore::FileStore(const ReadOptions& options, const Task& task) : options_(options), task_(task) {
    decodeText("", {}, options.encoding);
    if (!options.format.empty()) {
        readerNamed(options.format);
    }
}

FileStore::Contents FileStore::contentsOf(const fs::path& path) {
    const bool isOnDisk = !held_.contains(path);
    if (std::error_code ignored; isOnDisk && fs::is_directory(path, ignored)) {
        return contentsOnDisk(path);
    }
    if (isOnDisk) {
        held_.emplace(path, HeldFile{path, readFile(path)});
        budget_.earn(held_[path].bytes.size());
    }
    std::optional<Archive> archive = unpackArchive(path, held_[path].bytes, budget_, task_);
    if (!archive) {
        // A pipe cannot be read twice, but a large file is better read again than held twice.
        if (std::error_code ignored; isOnDisk && fs::is_regular_file(path, ignored)) {
            held_.erase(path);
        }
        return {.names = {path}};
    }
    held_.erase(path);
    if (isWorkbook(*archive)) {
        return holdSheets(path, *archive);
    }
    if (isOfficeDocument(*archive)) {
        throw ForeignFile(path, "this looks like an office document of another kind than .xlsx; save it as .xlsx, CSV "
                                "or plain text");
    }
    if (!archive->isOnlyCompressed) {
        return holdMembers(path, std::move(*archive));
    }
    const fs::path name = packingOf(path) == Packing::Compressed ? fs::path(path).replace_extension() : path;
    held_[name] = {path, std::move(archive->members.front().bytes)};
    return {.names = {name}};
}

FileStore::Contents FileStore::holdMembers(const fs::path& path, Archive archive) {
    Contents contents{path};
    for (ArchiveMember& member : archive.members) {
        const fs::path inside = fs::path(member.name).lexically_normal();
        const fs::path name = path / inside.relative_path();
        const auto skip = [&](const char* cause) {
            contents.skipped.push_back(concat(path.string(), ": \"", excerptOf(member.name), "\" ", cause));
        };
        if (!inside.has_filename() || *inside.begin() == "..") {
            skip("names no file inside the archive");
        } else if (std::ranges::any_of(inside, isHiddenName)) {
            continue;
        } else if (member.isLink) {
            skip("is a link, or no file");
        } else if (std::distance(inside.begin(), inside.end()) > maxFolderDepth + 1) {
            contents.skipped.push_back(tooDeep(name));
        } else if (held_.emplace(name, HeldFile{name, std::move(member.bytes)}).second) {
            contents.names.push_back(name);
        } else {
            skip("is there twice, and only the first is read");
        }
    }
    std::ranges::sort(contents.names);
    return contents;
}

FileStore::Contents FileStore::holdSheets(const fs::path& path, const Archive& archive) {
    Contents contents;
    for (Sheet& sheet : sheetsOf(path, archive, budget_)) {
        const fs::path shownAs = path / replaced(sheet.name, "/", " ");
        const fs::path name = shownAs.string() + ".tsv";
        if (sheet.isHidden || held_.contains(name)) {
            contents.skipped.emplace_back(FileError(shownAs, "the sheet is hidden, or has another's name").what());
            continue;
        }
        for (const std::string& cell : sheet.cellsWithoutValue) {
            cellsWithoutValue_.push_back(concat(shownAs.string(), ", cell ", cell));
        }
        held_[name] = {shownAs, std::move(sheet.text), true};
        contents.names.push_back(name);
    }
    if (contents.names.size() != 1) {
        contents.folder = path;
    }
    return contents;
}

bool FileStore::exists(const fs::path& name) const {
    std::error_code ignored;
    return held_.contains(name) || fs::exists(name, ignored);
}

SourceFile FileStore::decode(const fs::path& name, HeldFile file) const {
    if (const std::string refusal = refusalOfBinary(file.bytes); !refusal.empty()) {
        throw ForeignFile(file.shownAs, refusal);
    }
    std::string text;
    try {
        text = decodeText(std::move(file.bytes), file.shownAs, file.isSheet ? "" : options_.encoding,
                          "save the file as UTF-8, or name its encoding, as in --encoding windows-1252 for Excel's CSV "
                          "or --encoding utf-16 for its Unicode Text");
    } catch (const FileError& failure) {
        throw ForeignFile(failure);
    }
    const bool isNamed = !options_.format.empty();
    if (!keepsEarlierRules(options_)) {
        if (const std::string markup = markupOf(text); !markup.empty() && !isNamed) {
            throw ForeignFile(file.shownAs,
                              concat("this looks like ", markup,
                                     ", and not like transcripts; save its "
                                     "text as plain text, or take its lines as they are with --read-as text"));
        }
        text = asShownOnTerminal(std::move(text));
    }
    return {*this, file.shownAs, name, std::move(text), !isNamed || readerNamed(options_.format).readsJson};
}

SourceFile FileStore::open(const fs::path& name) const {
    if (const auto held = held_.find(name); held != held_.end()) {
        return decode(name, held->second);
    }
    HeldFile onDisk{name};
    try {
        onDisk.bytes = readFile(name);
    } catch (const FileError& failure) {
        throw ForeignFile(failure);
    }
    return decode(name, std::move(onDisk));
}

} // namespace statelens
