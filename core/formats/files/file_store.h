#pragma once

#include "formats/files/archive.h"
#include "formats/files/source_file.h"
#include "formats/formats.h"

namespace statelens {

/// The files of one reading: those on disk, and those that have been unpacked into memory. An archive or a workbook
/// stands for a folder of its own name, as in "data.zip/train.csv". The arguments must outlive it.
class FileStore {
public:
    /// Throws a UsageError for an encoding or a format that does not exist.
    FileStore(const ReadOptions& options, const Task& task);

    struct Contents {
        /// The folder that the names are in. Empty where the path holds a single file, whose name tells no split.
        std::filesystem::path folder;
        std::vector<std::filesystem::path> names; ///< sorted, without hidden files
        std::vector<std::string> skipped;         ///< each names a file that cannot be opened, and says why
    };
    /// The files of a folder or an archive, the sheets of a workbook, or else the one file, compressed or not.
    Contents contentsOf(const std::filesystem::path& path);

    bool exists(const std::filesystem::path& name) const;
    /// Decodes the file as the options say. Throws a ForeignFile if it is not text, or is markup.
    SourceFile open(const std::filesystem::path& name) const;

    /// The cells of workbooks that were left blank, each as "FILE, cell C7".
    const std::vector<std::string>& cellsWithoutValue() const { return cellsWithoutValue_; }

private:
    struct HeldFile {
        std::filesystem::path shownAs;
        std::string bytes;
        bool isSheet = false; ///< its text is UTF-8, whatever the options say
    };

    Contents holdMembers(const std::filesystem::path& path, Archive archive);
    Contents holdSheets(const std::filesystem::path& path, const Archive& archive);
    SourceFile decode(const std::filesystem::path& name, HeldFile file) const;

    const ReadOptions& options_;
    const Task& task_;
    UnpackingBudget budget_;
    std::map<std::filesystem::path, HeldFile> held_;
    std::vector<std::string> cellsWithoutValue_;
};

/// What a name says that a file is. The files of a folder are too many to look into each.
enum class Packing { None, Compressed, Workbook, Archive };
Packing packingOf(const std::filesystem::path& name);

} // namespace statelens
