#include "support/text_file.h"

#include "support/error.h"
#include "support/files.h"

#include <iconv.h>

#include <algorithm>
#include <memory>

namespace statelens {
namespace {

/// The offset of the first byte that is not UTF-8 text, or npos.
std::size_t firstBadByte(std::string& bytes) {
    const std::unique_ptr<void, int (*)(iconv_t)> decoder(iconv_open("UTF-32LE", "UTF-8"), iconv_close);
    std::string block(1 << 18, '\0');
    char* input = bytes.data();
    std::size_t inputLeft = bytes.size();
    while (inputLeft > 0) {
        char* output = block.data();
        std::size_t outputLeft = block.size();
        if (iconv(decoder.get(), &input, &inputLeft, &output, &outputLeft) == std::size_t(-1) && errno != E2BIG) {
            return bytes.size() - inputLeft;
        }
    }
    return bytes.find('\0');
}

} // namespace

std::string readTextFile(const std::filesystem::path& file) {
    std::string text = readFile(file);
    if (const auto offset = firstBadByte(text); offset != std::string::npos) {
        throw FileError(file, 1 + std::count(text.data(), text.data() + offset, '\n'),
                        "this is not UTF-8 text; save the file as UTF-8");
    }
    if (text.starts_with("\xEF\xBB\xBF")) {
        text.erase(0, 3);
    }
    return text;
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
