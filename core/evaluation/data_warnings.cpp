#include "evaluation/data_warnings.h"

#include "training/cuts.h"
#include "training/training_texts.h"

namespace statelens {

DataCheck checkData(const Predictor& predictor, const Corpus& corpus, const std::string& layer, const Task& task) {
    const RunRecord& record = predictor.record();
    requireDomainOf(record, corpus);
    DataCheck check{.warnings = corpus.warnings};

    const TrainingTexts texts = trainingTextsOf(predictor.run(), task);
    Warning seen = seenInTraining(corpus, texts.hashes, "evaluated");
    if (texts.isComplete || seen.count > 0) {
        check.seenInTraining = seen.count;
    }
    addWarning(check.warnings, std::move(seen));
    addWarning(check.warnings, {"unknown_training_data", texts.isComplete ? 0 : corpus.transcripts.size(),
                                concat("The training data of this run or of a parent is no longer where it was, so ",
                                       corpus.transcripts.size(), " transcripts cannot be fully checked against it."),
                                "Put that data back, at the path in the run's run.json."});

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

    const Abilities& abilities = record.abilities;
    const bool writesStates = abilities.states && !abilities.states->linear;
    const ExampleUse use{abilities.source,
                         abilities.writesText,
                         writesStates,
                         writesStates && abilities.states->marked,
                         readsState(abilities.source) ? record.settings.layer : layer,
                         abilities.writesStateFirst ? ExampleUse::Sharing::Halves : ExampleUse::Sharing::None};
    const Cuts cuts = countCuts(corpus, examples, {}, use, predictor.world(), predictor.language().codec, task);
    check.overlongContexts = cuts.sources;
    addWarnings(check.warnings, cuts.warnings("evaluated"));
    return check;
}

} // namespace statelens
