#include "support/text_file.h"

#include "support/error.h"
#include "support/files.h"

#include <iconv.h>

#include <algorithm>
#include <memory>

namespace statelens {
namespace {

/// Converts as far as the bytes are valid, and gives how many were. A null `output` only checks them.
std::size_t convert(std::string& bytes, const std::string& from, const char* to, std::string* output) {
    // After a slash iconv takes orders, such as to drop what it cannot read.
    const iconv_t opened = iconv_open(to, from.c_str());
    const bool isOpen = reinterpret_cast<std::intptr_t>(opened) != -1;
    const std::unique_ptr<void, int (*)(iconv_t)> decoder(isOpen ? opened : nullptr, iconv_close);
    if (!isOpen || contains(from, "/")) {
        throw UsageError(concat("no encoding is called \"", from, "\"; iconv --list names them all"));
    }
    std::string block(std::min<std::size_t>(1 << 18, 4 * bytes.size() + 16), '\0');
    char* input = bytes.data();
    std::size_t inputLeft = bytes.size();
    for (bool goesOn = true; goesOn;) {
        // Without input, iconv gives up a last letter that it has held back for an accent that might follow.
        const bool isLast = inputLeft == 0;
        char* end = block.data();
        std::size_t room = block.size();
        const bool hasFailed =
            iconv(decoder.get(), isLast ? nullptr : &input, &inputLeft, &end, &room) == std::size_t(-1);
        goesOn = !isLast && (!hasFailed || errno == E2BIG);
        if (output != nullptr) {
            output->append(block.data(), end);
        }
    }
    return bytes.size() - inputLeft;
}

} // namespace

std::string decodeText(std::string bytes, const std::filesystem::path& file, const std::string& encoding,
                       std::string_view remedy) {
    std::string text;
    const std::size_t valid =
        encoding.empty() ? convert(bytes, "UTF-8", "UTF-32LE", nullptr) : convert(bytes, encoding, "UTF-8", &text);
    const bool isWhole = valid == bytes.size();
    if (encoding.empty()) {
        text = std::move(bytes);
        text.resize(valid);
    }
    if (const std::size_t end = std::min(text.find('\0'), text.size()); !isWhole || end < text.size()) {
        throw FileError(file, 1 + std::count(text.data(), text.data() + end, '\n'),
                        concat("this is not ", encoding.empty() ? "UTF-8" : encoding, " text; ", remedy));
    }
    if (text.starts_with("\xEF\xBB\xBF")) {
        text.erase(0, 3);
    }
    return text;
}

std::string readTextFile(const std::filesystem::path& file) {
    return decodeText(readFile(file), file, "");
}

std::vector<Line> nonBlankLines(std::string_view text) {
    std::vector<Line> lines;
    const char* feed = nullptr; // remembered, or a file with only carriage returns would be searched once a line
    for (std::size_t number = 1; !text.empty(); ++number) {
        if (feed == nullptr || feed < text.data()) {
            feed = text.data() + std::min(text.find('\n'), text.size());
        }

        std::string_view line(text.data(), feed);
        line = line.substr(0, line.find('\r'));
        if (!trim(line).empty()) {
            lines.push_back({number, line});
        }
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    }
    return lines;
}

} // namespace statelens
