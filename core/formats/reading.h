#pragma once

#include "formats/files/source_file.h"
#include "formats/formats.h"

#include <functional>
#include <set>

namespace statelens {

inline constexpr std::size_t maxLineBytes = 64'000'000;
inline constexpr std::size_t maxTranscripts = 1'000'000;
inline constexpr std::size_t maxStepsPerTranscript = 100'000;
inline constexpr std::size_t maxStepBytes = 100'000;
inline constexpr std::size_t maxFactsPerState = 10'000;
inline constexpr std::size_t maxFieldsPerObject = 1'000;

/// Throws an Error such as "12000 facts are more than the limit of 10000".
void requireWithinLimit(std::size_t count, std::size_t limit, std::string_view what);

/// The start of a text, for a message.
std::string excerptOf(std::string_view text);

/// A stored run must find the transcripts that it began with, even where they were misread.
inline bool keepsEarlierRules(const ReadOptions& options) {
    return options.edition < Edition::Third;
}

/// A file in no supported format, as opposed to a damaged one. In a folder it is only worth a warning.
class ForeignFile : public FileError {
public:
    using FileError::FileError;
    explicit ForeignFile(const FileError& failure) : FileError(failure) {}
};

/// A kind of thing that a reader passes over, or has to guess. Each is a constant, and gives one warning.
struct Doubt {
    const char* kind;
    const char* what; ///< such as "rows above the header are not read"
    const char* remedy;
};

/// One call of readCorpus(): what the readers have found, and what was wrong with it.
class Reading {
public:
    Reading(const ReadOptions& options, const Task& task) : options_(options), task_(task) {}

    const ReadOptions& options() const { return options_; }
    std::vector<Transcript>& transcripts() { return corpus_.transcripts; }
    /// Checks the limits.
    void add(Transcript transcript);
    /// The message is about the file, and goes after its name.
    void warn(const std::filesystem::path& file, Warning warning);
    void warn(Warning warning) { addWarning(corpus_.warnings, std::move(warning)); }
    /// Counts one case, at a line or a record of the file. The warning gives the first place and a few examples.
    void note(const Doubt& doubt, const SourceFile& file, std::size_t number, std::string_view example);

    /// Runs `read`. An Error or a JSON exception from it makes the record a bad one. False if it did.
    bool attempt(const std::filesystem::path& file, std::size_t line, const std::function<void()>& read);
    /// For a record that is known by a name, such as "story 13".
    bool attempt(const std::filesystem::path& file, const std::string& record, const std::function<void()>& read);
    /// For a line or a record, whichever the file has.
    bool attempt(const SourceFile& file, std::size_t number, const std::function<void()>& read);
    void forEachLine(const SourceFile& file, const std::function<void(const Line&)>& read);
    /// Each line of JSON Lines, each item of a list, or the one object.
    void forEachRecord(const SourceFile& file, const std::function<void(const Document&)>& read);
    void forEachNumberedRecord(const SourceFile& file, const std::function<void(const Document&, std::size_t)>& read);

    /// Marks a file as read, since some formats spread over several. False if it had been.
    bool claim(const std::filesystem::path& file) { return claimed_.insert(file.lexically_normal()).second; }
    void noteFormat(const std::string& format);
    void noteStepNumber(std::size_t number) {
        corpus_.firstStepNumber = std::min(number, corpus_.firstStepNumber.value_or(number));
    }

    /// Throws BadRecords unless the options say to skip them.
    Corpus finish(const std::filesystem::path& source);

private:
    struct NotedDoubt {
        const Doubt* doubt;
        std::string firstPlace;
        std::size_t count = 0;
        std::string examples;
    };

    bool attempt(const std::function<void()>& read, const std::function<std::string(std::string_view)>& locate);
    void reportProgress(const SourceFile& file, std::size_t done, std::size_t total) const;

    const ReadOptions& options_;
    const Task& task_;
    Corpus corpus_;
    std::vector<std::string> formats_;
    std::vector<std::string> problems_;
    std::vector<NotedDoubt> noted_;
    std::size_t badRecords_ = 0;
    std::set<std::filesystem::path> claimed_;
};

} // namespace statelens
