#include "answers/imported/imported_predictor.h"

#include "answers/answer_lines.h"
#include "corpus/splits.h"
#include "support/files.h"
#include <algorithm>
#include <utility>

namespace statelens {
namespace {

constexpr int importedVersion = 2;

} // namespace

void writeImportedAnswers(const RunFolder& run, const std::map<Example, ImportedAnswer>& answers,
                          const Corpus& corpus) {
    std::string text = toJsonLine({{"version", importedVersion}, {"answers", answers.size()}});
    std::map<std::size_t, std::uint64_t> hashes;
    for (const auto& [example, answer] : answers) {
        const Transcript& transcript = corpus.transcripts[example.transcript];
        if (!hashes.contains(example.transcript)) {
            hashes[example.transcript] = textHash(transcript);
        }
        Json line{{"transcript", transcript.id},
                  {"text_hash", hashes[example.transcript]},
                  {"step", example.step},
                  {"samples", answer.sentences},
                  {"cut", answer.isCut}};
        if (answer.state) {
            putState(line, *answer.state);
        }
        text += toJsonLine(line);
    }
    writeFileAtomically(run.importedAnswers(), text);
}

Warning unansweredSteps(std::size_t count, std::size_t contexts, const std::string& what) {
    return {"unanswered_steps", count,
            concat(count, " of ", contexts, " contexts lack ", what,
                   ", and are left out of the figures instead of being counted as wrong."),
            "Import answers for them too. A row without a fact says that none holds."};
}

ImportedPredictor::ImportedPredictor(const RunFolder& run, const Task& task) : Predictor(run) {
    std::optional<std::size_t> expected;
    std::size_t count = 0;
    forEachJsonLine(run.importedAnswers(), [&](const Json& line) {
        throwIfStopped(task.stop);
        if (!expected) {
            requireKnownVersion(run.importedAnswers(), line.at("version"), importedVersion);
            expected = line.at("answers").get<std::size_t>();
            return;
        }
        ++count;
        answers_[line.at("text_hash")][line.at("transcript")][line.at("step")] = {
            .state = stateIn(line, world(), matching()), .sentences = line.at("samples"), .isCut = line.at("cut")};
    });
    if (count != expected) {
        throw FileError(run.importedAnswers(), "is cut short; remove it, and import the answers again");
    }
}

std::vector<const ImportedAnswer*> ImportedPredictor::lookUp(const Corpus& corpus,
                                                             std::span<const Example> examples) const {
    std::vector<const ImportedAnswer*> found;
    const ByStep* steps = nullptr;
    for (const Example& example : examples) {
        if (found.empty() || examples[found.size() - 1].transcript != example.transcript) {
            const Transcript& transcript = corpus.transcripts.at(example.transcript);
            steps = nullptr;
            if (const auto copies = answers_.find(textHash(transcript)); copies != answers_.end()) {
                const auto namesake = copies->second.find(transcript.id);
                // A copy of the data may have other ids. Where it has the same, a twin's answers are not this one's.
                const auto twin = copies->second.begin();
                if (namesake != copies->second.end()) {
                    steps = &namesake->second;
                } else if (std::ranges::count(corpus.transcripts, twin->first, &Transcript::id) == 0) {
                    steps = &twin->second;
                }
            }
        }
        found.push_back(steps != nullptr && steps->contains(example.step) ? &steps->at(example.step) : nullptr);
    }
    return found;
}

StateAnswers ImportedPredictor::answerStates(const Corpus& corpus, std::span<const Example> examples,
                                             const StateWishes& wishes, const Task& /*task*/) const {
    StateAnswers answers;
    for (const ImportedAnswer* imported : lookUp(corpus, examples)) {
        const Example& example = examples[answers.size()];
        std::optional<StateAnswer>& answer = answers.emplace_back(imported != nullptr ? imported->state : std::nullopt);
        if (!answer) {
            withoutState_.emplace(corpus.transcripts[example.transcript].id, example.step);
            continue;
        }
        answer->probability = answer->entities.empty() ? std::nullopt : jointProbability(answer->entities);
        for (EntityPrediction& entity : answer->entities) {
            entity.alternatives.resize(std::clamp<std::size_t>(wishes.alternatives, 1, entity.alternatives.size()));
        }
    }
    return answers;
}

std::vector<std::vector<std::string>> ImportedPredictor::writeSentences(const Corpus& corpus,
                                                                        std::span<const Example> examples,
                                                                        const SamplingOptions& options,
                                                                        const Task& /*task*/) const {
    std::vector<std::vector<std::string>> sentences;
    for (const ImportedAnswer* imported : lookUp(corpus, examples)) {
        const Example& example = examples[sentences.size()];
        std::vector<std::string>& own =
            sentences.emplace_back(imported != nullptr ? imported->sentences : std::vector<std::string>());
        if (own.empty()) {
            withoutSentence_.emplace(corpus.transcripts[example.transcript].id, example.step);
        } else if (own.size() > options.count) {
            unusedSentences_ += own.size() - options.count;
            own.resize(options.count);
        }
    }
    return sentences;
}

Shortfalls ImportedPredictor::shortfalls(const Corpus& corpus, std::span<const Example> examples,
                                         const std::string& /*layer*/, const Task& /*task*/) const {
    // What the import found unanswered was of all its transcripts, and is counted anew for these.
    Shortfalls found{.warnings = record().warnings};
    std::erase_if(found.warnings,
                  [](const Warning& warning) { return warning.kind == unansweredSteps(0, 0, "").kind; });
    const std::vector<const ImportedAnswer*> imported = lookUp(corpus, examples);
    std::size_t lackState = 0;
    std::size_t lackSentence = 0;
    std::size_t lackEither = 0;
    for (std::size_t index = 0; index < examples.size(); ++index) {
        const std::pair place(corpus.transcripts[examples[index].transcript].id, examples[index].step);
        lackState += withoutState_.count(place);
        lackSentence += withoutSentence_.count(place);
        lackEither += withoutState_.contains(place) || withoutSentence_.contains(place) ? 1 : 0;
        if (imported[index] != nullptr && imported[index]->isCut) {
            found.cutContexts.insert(examples[index]);
        }
    }
    addWarning(found.warnings, unansweredSteps(lackEither, examples.size(),
                                               lackSentence == 0 ? "a state"
                                               : lackState == 0  ? "a sentence"
                                                                 : "a state or a sentence"));
    addWarning(found.warnings, {"cut_contexts", found.cutContexts.size(),
                                concat(found.cutContexts.size(), " of ", examples.size(),
                                       " contexts were cut for the model that answered them."),
                                "Shorten or divide the transcripts."});
    const std::size_t unused = std::exchange(unusedSentences_, 0);
    addWarning(found.warnings,
               {"unused_sentences", unused,
                concat(unused, " imported sentences are not used, since their contexts have more than were asked for."),
                "Raise --samples."});
    return found;
}

} // namespace statelens
