#include "formats/reading.h"
#include "corpus/splits.h"

#include <algorithm>

namespace statelens {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t mostProblems = 1000;

std::string summaryOf(const std::vector<std::string>& problems) {
    constexpr std::ptrdiff_t shown = 20;
    std::string list = join({problems.begin(), problems.begin() + std::min(shown, std::ssize(problems))}, "\n");
    if (std::ssize(problems) <= shown) {
        return list;
    }
    return concat(list, "\nand ", problems.size() >= mostProblems ? "at least " : "", problems.size() - shown, " more");
}

} // namespace

BadRecords::BadRecords(std::vector<std::string> problems)
    : Error(summaryOf(problems)), problems_(std::move(problems)) {}

void requireWithinLimit(std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit) {
        throw Error(concat(count, " ", what, " are more than the limit of ", limit));
    }
}

std::string excerptOf(std::string_view text) {
    constexpr std::size_t longest = 60;
    text = trim(text);
    std::size_t length = std::min(text.size(), longest);
    while (length > 0 && length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80) {
        --length;
    }
    return simplified(text.substr(0, length)) + (length < text.size() ? "…" : "");
}

void Reading::add(Transcript transcript) {
    requireWithinLimit(transcript.steps.size(), maxStepsPerTranscript, "steps");
    if (transcript.steps.empty()) {
        throw Error("the transcript is empty; it needs at least its opening step");
    }
    for (const Step& step : transcript.steps) {
        requireWithinLimit(step.text.size(), maxStepBytes, "bytes of text in a step");
        for (const auto& [layer, state] : step.states) {
            requireWithinLimit((*state).size(), maxFactsPerState, "facts in a state");
        }
    }
    if (std::string split = standardSplit(transcript.split); !split.empty() && options_.edition != Edition::First) {
        transcript.split = std::move(split);
    }
    corpus_.transcripts.push_back(std::move(transcript));
}

void Reading::warn(const fs::path& file, Warning warning) {
    warning.message = FileError(file, warning.message).what();
    warn(std::move(warning));
}

void Reading::note(const Doubt& doubt, const SourceFile& file, std::size_t number, std::string_view example) {
    constexpr std::size_t mostExamplesBytes = 100;
    auto noted = std::ranges::find(noted_, &doubt, &NotedDoubt::doubt);
    if (noted == noted_.end()) {
        noted = noted_.insert(noted, {&doubt, file.placeOf(number)});
    }
    ++noted->count;
    if (noted->examples.size() < mostExamplesBytes) {
        if (const std::string quoted = '"' + excerptOf(example) + '"'; !contains(noted->examples, quoted)) {
            noted->examples += (noted->examples.empty() ? "" : ", ") + quoted;
        }
    }
}

bool Reading::attempt(const std::function<void()>& read, const std::function<std::string(std::string_view)>& locate) {
    if (corpus_.transcripts.size() > maxTranscripts) {
        throw Error(locate(concat("there are more than the limit of ", maxTranscripts, " transcripts")));
    }
    std::string problem;
    try {
        read();
        return true;
    } catch (const BadRecords&) {
        throw;
    } catch (const FileError& failure) {
        problem = failure.what();
    } catch (const Error& failure) {
        problem = locate(failure.what());
    } catch (const Document::exception& failure) {
        problem = locate(describe(failure));
    }
    if (++badRecords_ <= mostProblems) {
        problems_.push_back(std::move(problem));
    } else if (!options_.skipBadRecords) {
        throw BadRecords(problems_);
    }
    return false;
}

bool Reading::attempt(const fs::path& file, std::size_t line, const std::function<void()>& read) {
    return attempt(read, [&](std::string_view cause) -> std::string { return FileError(file, line, cause).what(); });
}

bool Reading::attempt(const fs::path& file, const std::string& record, const std::function<void()>& read) {
    throwIfStopped(task_.stop);
    return attempt(read, [&](std::string_view cause) {
        return concat(file.string(), record.empty() ? "" : ", ", record, ": ", cause);
    });
}

bool Reading::attempt(const SourceFile& file, std::size_t number, const std::function<void()>& read) {
    throwIfStopped(task_.stop);
    return attempt(read, [&](std::string_view cause) { return concat(file.placeOf(number), ": ", cause); });
}

void Reading::reportProgress(const SourceFile& file, std::size_t done, std::size_t total) const {
    if (done % 200 == 0) {
        task_.advance({"Reading " + file.path.filename().string(), static_cast<std::int64_t>(done),
                       static_cast<std::int64_t>(total)});
    }
}

void Reading::forEachLine(const SourceFile& file, const std::function<void(const Line&)>& read) {
    for (const Line& line : file.lines) {
        reportProgress(file, &line - file.lines.data(), file.lines.size());
        attempt(file.path, line.number, [&] {
            requireWithinLimit(line.text.size(), maxLineBytes, "bytes in one line");
            read(line);
        });
    }
}

void Reading::forEachNumberedRecord(const SourceFile& file,
                                    const std::function<void(const Document&, std::size_t)>& read) {
    if (!file.isJson()) {
        throw ForeignFile(file.path, file.lines.front().number, "this is not JSON, as the format needs it to be");
    }
    if (file.isJsonLines) {
        forEachLine(file,
                    [&](const Line& line) { read(parseDocument(line.text, file.path, line.number), line.number); });
    } else if (file.json.is_array()) {
        for (std::size_t index = 0; index < file.json.size(); ++index) {
            reportProgress(file, index, file.json.size());
            attempt(file, index + 1, [&] { read(file.json[index], index + 1); });
        }
    } else {
        attempt(file, file.lines.front().number, [&] { read(file.json, file.lines.front().number); });
    }
}

void Reading::forEachRecord(const SourceFile& file, const std::function<void(const Document&)>& read) {
    forEachNumberedRecord(file, [&](const Document& record, std::size_t) { read(record); });
}

void Reading::noteFormat(const std::string& format) {
    if (std::ranges::count(formats_, format) == 0) {
        formats_.push_back(format);
    }
}

Corpus Reading::finish(const fs::path& source) {
    if (!problems_.empty() && corpus_.transcripts.empty()) {
        throw Error(summaryOf(problems_));
    }
    if (!problems_.empty() && !options_.skipBadRecords) {
        throw BadRecords(problems_);
    }
    for (const NotedDoubt& noted : noted_) {
        warn({noted.doubt->kind, noted.count,
              concat(noted.firstPlace, ": ", noted.doubt->what, " (", noted.count, " in all), as in ", noted.examples,
                     "."),
              noted.doubt->remedy});
    }
    Warning skipped{"skipped_records", badRecords_,
                    concat(badRecords_, " records of ", source.string(), " cannot be read and are skipped, beside ",
                           corpus_.transcripts.size(), " transcripts that are read."),
                    "Mend them; inspect names their files and lines."};
    for (const std::string& problem : problems_) {
        skipped.cases.push_back("skipped " + problem);
    }
    if (badRecords_ > problems_.size()) {
        skipped.cases.push_back(concat("skipped ", badRecords_ - problems_.size(), " more records"));
    }
    warn(std::move(skipped));
    corpus_.format = join(formats_, ", ");
    return std::move(corpus_);
}

} // namespace statelens
