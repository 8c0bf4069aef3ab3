#include "evaluation/data_warnings.h"

#include "answers/prompted/prompt_kit.h"
#include "training/training_texts.h"

namespace statelens {

namespace {

void checkForLeaks(DataCheck& check, const Predictor& predictor, const Corpus& corpus, const Task& task) {
    const TrainingTexts texts = trainingTextsOf(predictor.run(), task);
    Warning seen = seenInTraining(corpus, texts.hashes, "evaluated");
    if (methodNamed(predictor.record().settings.method).kind == MethodKind::Prompted) {
        std::set<std::uint64_t> shown;
        for (const Passage& example : readPromptKit(predictor.run()).examples) {
            shown.insert(example.textHash);
        }
        seen.message +=
            concat(" The prompt's examples come from ", seenInTraining(corpus, shown, "evaluated").count, " of them.");
    }
    if (texts.isComplete || seen.count > 0) {
        check.seenInTraining = seen.count;
    }
    addWarning(check.warnings, std::move(seen));
    addWarning(check.warnings, {"unknown_training_data", texts.isComplete ? 0 : corpus.transcripts.size(),
                                concat("The training data of this run or of a parent is no longer where it was, so ",
                                       corpus.transcripts.size(), " transcripts cannot be fully checked against it."),
                                "Put that data back, at the path in the run's run.json."});
}

} // namespace

DataCheck checkData(const Predictor& predictor, const Corpus& corpus, const std::string& layer, const Task& task) {
    const RunRecord& record = predictor.record();
    requireDomainOf(record, corpus);
    DataCheck check{.warnings = corpus.warnings};

    // What a model that answered elsewhere was trained on is not known.
    if (methodNamed(record.settings.method).kind != MethodKind::Imported) {
        checkForLeaks(check, predictor, corpus, task);
    }

    std::vector<Example> examples = examplesOf(corpus, predictor.world());
    const std::size_t contexts = examples.size();
    const std::size_t unread = std::erase_if(examples, [&](const Example& example) {
        return !canRead(record, corpus.transcripts[example.transcript].steps[example.step]);
    });
    addWarning(check.warnings,
               {"contexts_without_state", unread,
                concat(unread, " of ", contexts, " contexts are left out, since the run reads the layer \"",
                       record.settings.layer, "\" and they lack it."),
                "Annotate them, or compare with other runs only on annotated data."});

    Shortfalls shortfalls = predictor.shortfalls(corpus, examples, layer, task);
    check.cutContexts = std::move(shortfalls.cutContexts);
    addWarnings(check.warnings, shortfalls.warnings);
    return check;
}

} // namespace statelens
