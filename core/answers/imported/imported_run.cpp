#include "answers/imported/imported_run.h"

#include "answers/imported/imported_predictor.h"
#include "answers/untrained_run.h"
#include "support/hash.h"
#include "training/run_identity.h"

#include <algorithm>

namespace statelens {
namespace {

using TranscriptsById = std::map<std::string_view, std::size_t>;

DataSplit wholeSplitOf(Corpus corpus, TrainingSettings settings, const std::string& layer,
                       const std::filesystem::path& path) {
    settings.layer = layer;
    DataSplit split{std::move(corpus)};
    split.items = devItemsOf(split.corpus, settings, path);
    split.fingerprint = sha256(toNativeText(split.corpus.transcripts));
    return split;
}

/// A table of transcripts may number its steps from 1, and its answers then do too, while a corpus counts from 0.
/// Nothing if both can be.
std::optional<bool> countsFromOne(const AnswerFile& file, const Corpus& corpus, const TranscriptsById& places) {
    std::map<std::size_t, std::size_t> lastSteps;
    std::ptrdiff_t byText = 0; // the answers whose own text tells so, less those whose text tells otherwise
    for (const ImportedAnswer& answer : file.answers) {
        const auto place = places.find(answer.transcript);
        if (place == places.end()) {
            continue;
        }
        if (answer.step == 0) {
            return false;
        }
        lastSteps[place->second] = std::max(lastSteps[place->second], answer.step);
        const std::vector<Step>& steps = corpus.transcripts[place->second].steps;
        const auto isAt = [&](std::size_t step) {
            return step < steps.size() && simplified(steps[step].text) == simplified(answer.text);
        };
        byText += (isAt(answer.step - 1) ? 1 : 0) - (isAt(answer.step) ? 1 : 0);
    }
    const auto onePastEnd = std::ranges::count_if(
        lastSteps, [&](const auto& entry) { return entry.second == corpus.transcripts[entry.first].steps.size(); });
    if (byText != 0 || 2 * onePastEnd > std::ssize(lastSteps)) {
        return byText >= 0;
    }
    if (corpus.firstStepNumber) {
        return corpus.firstStepNumber == 1;
    }
    // Where the opening is no context, answers that count from 0 have no step 0 either.
    const std::vector<std::size_t> contexts = worldOf(corpus).contextSteps(corpus.transcripts.front());
    return contexts.empty() || contexts.front() > 0 ? std::optional(false) : std::nullopt;
}

struct MatchedAnswers {
    std::map<Example, ImportedAnswer> answers;
    Warnings warnings;
};

MatchedAnswers matchAnswers(AnswerFile file, const Corpus& corpus, const TrainingSettings& settings) {
    constexpr std::size_t mostCases = 10;
    TranscriptsById places;
    for (const Transcript& transcript : corpus.transcripts) {
        places.emplace(transcript.id, &transcript - corpus.transcripts.data());
    }
    const std::optional<bool> guess =
        settings.firstStep < 0 && !file.isFromPredict ? countsFromOne(file, corpus, places) : false;
    const bool guessesOne = guess.value_or(false);
    const std::size_t firstStep = guessesOne || settings.firstStep == 1 ? 1 : 0;
    MatchedAnswers matched;
    Warning unmatched{.kind = "unmatched_answers",
                      .remedy = "Check the ids, and that steps are numbered as in the transcripts."};
    std::size_t records = 0;
    for (ImportedAnswer& answer : file.answers) {
        records += answer.records;
        const auto place = places.find(answer.transcript);
        const Transcript* transcript = place != places.end() ? &corpus.transcripts[place->second] : nullptr;
        const std::size_t step = answer.step - firstStep;
        std::string cause;
        if (transcript == nullptr) {
            cause = concat("there is no transcript \"", answer.transcript, '"');
        } else if (answer.step < firstStep || step >= transcript->steps.size()) {
            cause = concat('"', answer.transcript, "\" has no step ", answer.step);
        } else if (!answer.text.empty() && simplified(answer.text) != simplified(transcript->steps[step].text)) {
            cause = concat("step ", answer.step, " of \"", answer.transcript, "\" has another text");
        } else {
            matched.answers[{place->second, step}] = std::move(answer);
            continue;
        }
        unmatched.count += answer.records;
        if (unmatched.cases.size() < mostCases) {
            unmatched.cases.emplace_back(FileError(settings.model, answer.line, cause).what());
        }
    }
    if (matched.answers.empty()) {
        throw Error(concat("none of the ", records, " answers in ", settings.model,
                           " matches a step of the transcripts",
                           unmatched.cases.empty() ? "" : "; " + unmatched.cases.front()));
    }
    unmatched.message = concat(unmatched.count, " of ", records,
                               " rows or lines of answers match no step of the transcripts, and are left out.");
    addWarning(matched.warnings, std::move(unmatched));
    addWarning(matched.warnings, {"unclear_step_numbers", guess ? 0 : matched.answers.size(),
                                  concat("No answer is about a step 0, so all ", matched.answers.size(),
                                         " may count from 1. They are taken as counting from 0."),
                                  "Say how they are numbered with first-step."});
    // Answers that are numbered as their transcripts' own table is leave no doubt.
    addWarning(
        matched.warnings,
        {"steps_from_one", guessesOne && corpus.firstStepNumber != 1 ? matched.answers.size() : 0,
         concat("The answers seem to number steps from 1, so all ", matched.answers.size(), " are taken as such."),
         "Say how they are numbered with first-step."});
    return matched;
}

/// Says what the answers cover. Splits without any are taken as not meant.
void recordCoverage(RunRecord& record, const std::map<Example, ImportedAnswer>& answers, const DataSplit& data) {
    std::set<std::string> splits;
    for (const auto& [example, answer] : answers) {
        splits.insert(data.corpus.transcripts[example.transcript].split);
        record.abilities.writesText = record.abilities.writesText || !answer.sentences.empty();
        record.abilities.states = answer.state ? std::optional(StateFormat()) : record.abilities.states;
    }
    if (!record.abilities.states && !record.abilities.writesText) {
        throw FileError(record.settings.model, "holds neither a state nor a sentence");
    }
    record.abilities.whyNoScores = "imported answers hold no probabilities for other sentences than their own";
    record.answeredSplit = splits.size() == 1 ? *splits.begin() : "";
    std::size_t contexts = 0;
    std::size_t unanswered = 0;
    for (const TrainingItem& item : data.items) {
        if (splits.contains(data.corpus.transcripts[item.example.transcript].split)) {
            const auto found = answers.find(item.example);
            ++contexts;
            unanswered += found == answers.end() || (!found->second.state && found->second.sentences.empty()) ? 1 : 0;
        }
    }
    addWarning(record.warnings, unansweredSteps(unanswered, contexts, "an answer"));
    const std::size_t answered = contexts - unanswered;
    const auto given = static_cast<std::size_t>(std::ranges::count_if(
        answers, [](const auto& entry) { return entry.second.state || !entry.second.sentences.empty(); }));
    record.message = concat(
        "It holds answers for ", answered, " contexts, which are matched ",
        record.matchesLoosely ? "loosely." : "exactly.",
        given > answered ? concat(" Another ", given - answered, " are at steps that no metric asks about.") : "");
}

} // namespace

TrainingData loadAnsweredData(const TrainingRequest& request, const Task& task) {
    Corpus answered = readCorpus(request.dev, task, request.reading);
    Corpus training = request.train == request.dev ? answered : readCorpus(request.train, task, request.reading);
    TrainingData data{.world = &worldOf(answered),
                      .layer = resolveLayer(answered, request.settings.layer),
                      .warnings = answered.warnings};
    if (worldOf(training).name() != data.world->name()) {
        throw FileError(request.train, concat("holds ", worldOf(training).name(),
                                              " transcripts, but the answers are about ", data.world->name()));
    }
    if (splitSizes(training).contains("train")) {
        training = selectSplit(std::move(training), "train");
    }
    data.train = wholeSplitOf(std::move(training), request.settings, data.layer, request.train);
    data.dev = wholeSplitOf(std::move(answered), request.settings, data.layer, request.dev);
    return data;
}

RunRecord makeImportedRun(const TrainingRequest& request, const Task& task) {
    const TrainingData data = loadAnsweredData(request, task);
    const RunFolder run(request.out);
    AnswerFile file = readAnswerFile(request.settings.model, *data.world, matchingNamed(request.settings.matching),
                                     request.reading, task);
    RunRecord record = recordFor(request, data);
    if (std::optional<RunRecord> finished = findFinished(run, record)) {
        return std::move(*finished);
    }
    record.baseModel = std::filesystem::path(request.settings.model).filename();
    record.matchesLoosely = file.matching == Matching::Loose;
    for (const Warnings& more : {request.warnings, data.warnings, file.warnings}) {
        addWarnings(record.warnings, more);
    }
    const MatchedAnswers matched = matchAnswers(std::move(file), data.dev.corpus, request.settings);
    addWarnings(record.warnings, matched.warnings);
    recordCoverage(record, matched.answers, data.dev);
    if (data.train.fingerprint == data.dev.fingerprint) {
        record.message += " Its trivial baselines come from the same transcripts.";
    }
    return storeUntrainedRun(run, std::move(record), data, task,
                             [&](RunRecord&) { writeImportedAnswers(run, matched.answers, data.dev.corpus); });
}

} // namespace statelens
