#include "formats/reader.h"

namespace statelens {

void requireWithinLimit(std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit) {
        throw Error(concat(count, " ", what, " are more than the limit of ", limit));
    }
}

std::vector<Transcript> readTranscriptLines(const SourceFile& file, const Task& task,
                                            const std::function<std::optional<Transcript>(const Line&)>& readLine) {
    constexpr std::size_t linesPerReport = 500;
    if (file.lines.size() > maxTranscripts) {
        throw FileError(file.path, concat("has more than the limit of ", maxTranscripts, " transcripts"));
    }
    std::vector<Transcript> transcripts;
    for (std::size_t index = 0; index < file.lines.size(); ++index) {
        if (index % linesPerReport == 0) {
            task.advance(
                {"Reading " + file.path.filename().string(), static_cast<std::int64_t>(index), std::ssize(file.lines)});
        }
        const Line& line = file.lines[index];
        try {
            requireWithinLimit(line.text.size(), maxLineBytes, "bytes in one line");
            if (auto transcript = readLine(line)) {
                transcripts.push_back(std::move(*transcript));
            }
        } catch (const FileError&) {
            throw;
        } catch (const Error& failure) {
            throw FileError(file.path, line.number, failure.what());
        }
    }
    return transcripts;
}

} // namespace statelens
