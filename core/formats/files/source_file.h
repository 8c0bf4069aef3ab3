#pragma once

#include "support/json.h"
#include "support/text_file.h"

#include <span>

namespace statelens {

class FileStore;

/// A text file that holds more than blanks.
class SourceFile {
public:
    /// A UTF-8 file on disk.
    explicit SourceFile(const std::filesystem::path& file);
    /// For FileStore::open(). A text that the user has named as another format is not parsed as JSON.
    SourceFile(const FileStore& origin, std::filesystem::path file, std::filesystem::path plainName,
               std::string content, bool mayBeJson);
    SourceFile(const SourceFile&) = delete;
    SourceFile& operator=(const SourceFile&) = delete;

    bool isJson() const { return json.is_structured(); }
    /// The first record of a JSON file, by which its format is told.
    const Document& sample() const { return json.is_array() && !json.empty() ? json.front() : json; }
    std::span<const Line> firstLines(std::size_t count) const;
    /// "FILE, line 3", or "FILE, item 3" for the records of a JSON list.
    std::string placeOf(std::size_t number) const;

    const FileStore* store = nullptr; ///< which has the files beside it
    std::filesystem::path path;       ///< as messages give it
    std::filesystem::path name;       ///< the same without an ending such as ".gz"; ids and siblings go by it
    std::string text;
    std::vector<Line> lines; ///< blank ones left out
    Document json;           ///< the whole document, or one line of JSON Lines; null for other text
    bool isJsonLines = false;

private:
    void findLines(bool mayBeJson);
    void findJson();
};

} // namespace statelens
