#pragma once

#include "answers/imported/answer_file.h"
#include "answers/predictor.h"

namespace statelens {

void writeImportedAnswers(const RunFolder& run, const std::map<Example, ImportedAnswer>& answers, const Corpus& corpus);
/// `what` is the thing that they lack, such as "an answer".
Warning unansweredSteps(std::size_t count, std::size_t contexts, const std::string& what);

/// Looks answers up. It knows a transcript by its text, so it has none for one that was edited or only has the same id.
class ImportedPredictor final : public Predictor {
public:
    ImportedPredictor(const RunFolder& run, const Task& task);

    Shortfalls shortfalls(const Corpus& corpus, std::span<const Example> examples, const std::string& layer,
                          const Task& task) const override;

private:
    using ByStep = std::map<std::size_t, ImportedAnswer>;

    StateAnswers answerStates(const Corpus& corpus, std::span<const Example> examples, const StateWishes& wishes,
                              const Task& task) const override;
    std::vector<std::vector<std::string>> writeSentences(const Corpus& corpus, std::span<const Example> examples,
                                                         const SamplingOptions& options,
                                                         const Task& task) const override;
    /// Null where there is none.
    std::vector<const ImportedAnswer*> lookUp(const Corpus& corpus, std::span<const Example> examples) const;

    /// By the hash of the text, and then by id, since a model may have answered two copies of one text differently.
    std::map<std::uint64_t, std::map<std::string, ByStep>> answers_;
    /// The contexts that were asked about in vain, by their transcript's id and their step.
    mutable std::set<std::pair<std::string, std::size_t>> withoutState_;
    mutable std::set<std::pair<std::string, std::size_t>> withoutSentence_;
    mutable std::size_t unusedSentences_ = 0;
};

} // namespace statelens
