#include "formats/files/source_file.h"

#include "formats/reading.h"

#include <algorithm>

namespace statelens {

namespace fs = std::filesystem;

namespace {

bool opensJson(std::string_view text) {
    text = trim(text);
    const std::string_view rest = trim(text.substr(std::min<std::size_t>(1, text.size())));
    const bool isMistyped = text.starts_with('{') && contains(rest, ":"); // with curly quotes, or none
    return isMistyped || ((text.starts_with('{') || text.starts_with('[')) &&
                          (rest.empty() || contains("{[]}\"'", rest.substr(0, 1))));
}

} // namespace

SourceFile::SourceFile(const fs::path& file) : path(file), name(file), text(readTextFile(file)) {
    findLines(true);
}

SourceFile::SourceFile(const FileStore& origin, fs::path file, fs::path plainName, std::string content, bool mayBeJson)
    : store(&origin), path(std::move(file)), name(std::move(plainName)), text(std::move(content)) {
    findLines(mayBeJson);
}

void SourceFile::findLines(bool mayBeJson) {
    lines = nonBlankLines(text);
    if (lines.empty()) {
        throw ForeignFile(path, "the file is empty");
    }
    if (mayBeJson) {
        findJson();
    }
}

std::string SourceFile::placeOf(std::size_t number) const {
    return concat(path.string(), json.is_array() && !isJsonLines ? ", item " : ", line ", number);
}

std::span<const Line> SourceFile::firstLines(std::size_t count) const {
    return std::span(lines).first(std::min(count, lines.size()));
}

void SourceFile::findJson() {
    const auto takeLine = [&](const Line& line) {
        try {
            json = line.text.starts_with('{') || &line == lines.data() ? parseDocument(line.text, path) : Document();
        } catch (const FileError&) {
            return false;
        }
        return isJson();
    };
    const bool startsAsJson = opensJson(lines.front().text);
    if (startsAsJson && takeLine(lines.front())) {
        isJsonLines = lines.size() > 1 || json.is_object();
        return;
    }
    std::exception_ptr failure;
    try {
        json = startsAsJson ? parseDocument(text, path) : Document();
    } catch (const FileError&) {
        failure = std::current_exception();
    }
    // JSON Lines whose first line is damaged, or is a title.
    isJsonLines = !isJson() && std::ranges::any_of(firstLines(10).subspan(1), takeLine);
    if (failure && !isJsonLines) {
        std::rethrow_exception(failure);
    }
}

} // namespace statelens
