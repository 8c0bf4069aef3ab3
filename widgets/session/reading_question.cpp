#include "widgets/session/reading_question.h"

namespace statelens {
namespace {

/// The warnings that another format or mapping would answer.
Warnings doubtsAbout(const Corpus& corpus) {
    Warnings doubts;
    for (const Warning& warning : corpus.warnings) {
        const bool isUnread = warning.kind == "unread_keys" || warning.kind == "unread_columns";
        if (warning.kind == "doubtful_format" || warning.kind == "guessed_columns" ||
            (isUnread && layersOf(corpus).empty())) {
            doubts.push_back(warning);
        }
    }
    return doubts;
}

} // namespace

std::optional<Corpus> readOrAsk(ReadingQuestion question, bool asksIfDoubtful, const ColumnMappings& known,
                                ImportOutcome& outcome, const Task& task) {
    const std::filesystem::path source = question.path.toStdString();
    question.preview = previewTable(source, question.options);
    if (question.preview && question.options.columns.empty() && known.contains(question.preview->header)) {
        question.options.columns = known.at(question.preview->header);
        question.preview = previewTable(source, question.options);
        asksIfDoubtful = false;
    }
    try {
        Corpus corpus = readCorpus(source, task, question.options);
        const Warnings doubts = doubtsAbout(corpus);
        // A column such as "story_id" that nothing has read would make one transcript of many.
        const bool isMapped = corpus.format == "table" || corpus.format == "records";
        const bool hasGuesses = isMapped && question.preview && !question.preview->guesses.empty();
        if (!asksIfDoubtful || (doubts.empty() && !hasGuesses)) {
            return corpus;
        }
        question.reason = join(linesOf(doubts), "\n");
        question.isDoubt = true;
    } catch (const BadRecords& failure) {
        outcome.problems = failure.problems();
        return std::nullopt;
    } catch (const Error& failure) {
        if (std::error_code ignored; !std::filesystem::exists(source, ignored)) {
            throw;
        }
        question.reason = failure.what();
    }
    outcome.question = std::move(question);
    return std::nullopt;
}

} // namespace statelens
