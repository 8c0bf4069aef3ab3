#include "support/json.h"

#include "support/files.h"
#include "support/text_file.h"

#include <algorithm>

namespace statelens {
namespace {

std::string_view after(std::string_view text, std::string_view marker) {
    const auto position = text.find(marker);
    return position == std::string_view::npos ? text : text.substr(position + marker.size());
}

/// Copying and writing a value recurse, so unbounded nesting would overflow the stack. The parser's own callback
/// would do, but takes quadratic time on long lists.
bool isNestedTooDeeply(std::string_view text) {
    int depth = 0;
    for (std::size_t index = 0; index < text.size() && depth <= maxJsonDepth; ++index) {
        const char letter = text[index];
        if (letter == '"') {
            index = closingQuote(text, index);
        }
        depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    }
    return depth > maxJsonDepth;
}

template <typename Value>
Value parseAs(std::string_view text, const std::filesystem::path& file, std::size_t firstLine) {
    if (isNestedTooDeeply(text)) {
        throw FileError(file, firstLine, concat("JSON is nested deeper than the limit of ", maxJsonDepth));
    }
    try {
        return Value::parse(text);
    } catch (const Json::parse_error& failure) {
        const auto before = text.substr(0, failure.byte > 0 ? failure.byte - 1 : 0);
        throw FileError(file, firstLine + std::ranges::count(before, '\n'),
                        concat("invalid JSON: ", after(failure.what(), " - ").substr(0, 200)));
    } catch (const Json::exception& failure) {
        throw FileError(file, firstLine, "invalid JSON: " + describe(failure));
    }
}

} // namespace

std::string describe(const Json::exception& failure) {
    return std::string(after(failure.what(), "] "));
}

Json parseJson(std::string_view text, const std::filesystem::path& file, std::size_t firstLine) {
    return parseAs<Json>(text, file, firstLine);
}

Document parseDocument(std::string_view text, const std::filesystem::path& file, std::size_t firstLine) {
    return parseAs<Document>(text, file, firstLine);
}

Json readJsonFile(const std::filesystem::path& file) {
    return parseJson(readTextFile(file), file);
}

void writeJsonFile(const std::filesystem::path& file, const Json& value) {
    writeFileAtomically(file, value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

std::string toJsonLine(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string plainText(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

void forEachJsonLine(const std::filesystem::path& file, const std::function<void(const Json&)>& visit) {
    const std::string text = readTextFile(file);
    for (const Line& line : nonBlankLines(text)) {
        const Json value = parseJson(line.text, file, line.number);
        try {
            visit(value);
        } catch (const Json::exception& failure) {
            throw FileError(file, line.number, describe(failure));
        } catch (const Error& failure) {
            throw FileError(file, line.number, failure.what());
        }
    }
}

void requireKnownVersion(const std::filesystem::path& file, int version, int newestVersion) {
    if (version > newestVersion) {
        throw NewerFormat(file, concat("has format version ", version, ", but this StateLens reads up to version ",
                                       newestVersion, "; open it with a newer release"));
    }
}

void requireReplaceable(const std::filesystem::path& file, int version) {
    try {
        readVersionedFile(file, version, [](const Json&) {});
    } catch (const NewerFormat&) {
        throw;
    } catch (const FileError&) {
        return;
    }
}

void writeVersionedFile(const std::filesystem::path& file, int version, const Json& fields, bool onOneLine) {
    requireReplaceable(file, version);
    Json json{{"version", version}};
    json.update(fields);
    onOneLine ? writeFileAtomically(file, toJsonLine(json)) : writeJsonFile(file, json);
}

void readVersionedFile(const std::filesystem::path& file, int newestVersion,
                       const std::function<void(const Json&)>& read) {
    if (std::error_code ignored; std::filesystem::is_other(file, ignored)) {
        throw FileError(file, "is a device or a pipe, and not a file");
    }
    const Json value = readJsonFile(file);
    try {
        requireKnownVersion(file, value.at("version"), newestVersion);
        read(value);
    } catch (const Json::exception& failure) {
        throw FileError(file, "is damaged: " + describe(failure));
    }
}

} // namespace statelens
