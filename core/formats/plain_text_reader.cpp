#include "formats/readers.h"

namespace statelens {
namespace {

std::string readPlainText(const SourceFile& file, Reading& reading) {
    std::size_t count = 0;
    for (auto first = file.lines.begin(); first != file.lines.end();) {
        Transcript transcript{.id = concat(file.path.stem().string(), "-", ++count)};
        const std::size_t start = first->number;
        for (; first != file.lines.end() && first->number == start + transcript.steps.size(); ++first) {
            transcript.steps.push_back({std::string(trim(first->text))});
        }
        reading.attempt(file.path, start, [&] { reading.add(std::move(transcript)); });
    }
    if (count == file.lines.size() && count > 1) {
        reading.warn(file.path, {"single_steps", count,
                                 "every transcript has one step, since a blank line starts a new transcript.",
                                 "Remove the blank lines within a transcript."});
    }
    return "text";
}

} // namespace

Reader plainTextReader() {
    return {[](const SourceFile& file, const ReadOptions&) { return !file.isJson(); }, readPlainText};
}

} // namespace statelens
