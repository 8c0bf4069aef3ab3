#include "widgets/parts/choices.h"

namespace statelens {

std::vector<Choice> corpusChoices(const Catalogue& catalogue) {
    std::vector<Choice> choices;
    for (const CorpusEntry& corpus : catalogue.corpora) {
        choices.push_back({corpus.id, corpus.name});
    }
    return choices;
}

std::vector<Choice> importedCorpusChoices(const Catalogue& catalogue) {
    std::vector<Choice> choices = corpusChoices(catalogue);
    std::erase_if(choices, [&](const Choice& choice) { return catalogue.corpus(choice.id)->fingerprint.empty(); });
    return choices;
}

std::vector<Choice> modelChoices(const Catalogue& catalogue) {
    auto choices = choicesOf({tinyModel, tinyCausalModel, "facebook/bart-base", "google-t5/t5-small",
                              "google/flan-t5-small", "EleutherAI/pythia-70m", "openai-community/gpt2",
                              usualPromptedModel, usualPromptedModel + "-Instruct"});
    for (Choice& choice : choices) {
        choice.label += isTiny(choice.id) ? " (new, no download)" : "";
    }
    for (const RunEntry& run : catalogue.runs) {
        if (run.modelSaved) {
            choices.push_back({run.folder.path().string(), "Run " + run.name});
        }
    }
    return choices;
}

std::vector<Choice> runChoices(const Catalogue& catalogue) {
    std::vector<Choice> choices;
    for (const RunEntry& run : catalogue.runs) {
        if (run.answersSaved) {
            choices.push_back({run.id, run.name});
        }
    }
    return choices;
}

std::vector<Choice> shownRunChoices(const std::vector<ShownRun>& runs) {
    std::vector<Choice> choices;
    choices.reserve(runs.size());
    for (const ShownRun& shown : runs) {
        choices.push_back({shown.run.id, shown.title(), shown.run.name});
    }
    return choices;
}

std::vector<Choice> methodChoices(const std::vector<std::string>& names) {
    std::vector<Choice> choices;
    choices.reserve(names.size());
    for (const std::string& name : names) {
        choices.push_back({name, name, methodNamed(name).summary});
    }
    return choices;
}

} // namespace statelens
