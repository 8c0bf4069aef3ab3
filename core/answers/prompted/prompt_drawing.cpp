#include "answers/prompted/prompt_drawing.h"

#include "answers/prompted/usual_prompts.h"
#include "answers/written_state.h"
#include "corpus/splits.h"
#include "training/sources.h"
#include "training/trivial_states.h"

#include <algorithm>
#include <tuple>

namespace statelens {
namespace {

std::string factsInWords(const World& world, const State& state) {
    return state.empty() ? noFacts : simplified(stateText(world, state));
}

std::vector<Example> drawExamples(const DataSplit& training, const TrainingSettings& settings) {
    using Rank = std::tuple<bool, bool, std::size_t>; // it lacks a state; it lacks a next step; its turn
    std::vector<std::pair<Rank, Example>> ranked;
    std::map<std::tuple<bool, bool, std::size_t>, std::size_t> taken;
    for (const std::size_t index : Random(settings.seed).fork("examples").permutation(training.items.size())) {
        const TrainingItem& item = training.items[index];
        const bool isLast =
            nextSentenceOf(training.corpus.transcripts[item.example.transcript], item.example.step) == nullptr;
        const std::size_t turn = taken[{!item.annotated, isLast, item.example.transcript}]++;
        ranked.emplace_back(Rank{!item.annotated, isLast, turn}, item.example);
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    std::vector<Example> examples;
    for (std::int64_t index = 0; index < settings.shots; ++index) {
        examples.push_back(ranked.at(index).second);
    }
    return examples;
}

Passage exampleOf(const TrainingData& data, const Example& example, bool isScratchpad, bool keepsFacts) {
    const Transcript& transcript = data.train.corpus.transcripts[example.transcript];
    Passage passage = passageOf(*data.world, transcript, 0, example.step, isScratchpad);
    passage.textHash = textHash(transcript);
    for (std::size_t line = 0; keepsFacts && line < passage.lines.size(); ++line) {
        if (const State* state = transcript.steps[isScratchpad ? line : example.step].state(data.layer)) {
            passage.lines[line].facts = factsInWords(*data.world, *state);
        }
    }
    if (const std::string* next = nextSentenceOf(transcript, example.step)) {
        passage.next = simplified(*next);
    }
    return passage;
}

/// What the training states show of their wording and their length.
struct StateSample {
    std::map<std::string, std::size_t> attributes;
    std::map<std::string, Fact> firstFacts; ///< by attribute
    std::size_t mostTokens = 0;
};

StateSample sampleStates(const TrainingData& data, const Task& task) {
    StateSample sample;
    for (const TrainingItem& item : data.train.items) {
        throwIfStopped(task.stop);
        const State state = item.annotated ? stateOf(data.train, item, data.layer) : State();
        for (const Fact& fact : state) {
            ++sample.attributes[fact.attribute];
            sample.firstFacts.try_emplace(fact.attribute, fact);
        }
        // A server's tokenizer is not known. English takes about four bytes a token, and other scripts up to one.
        const std::string text = stateText(*data.world, state);
        const std::size_t beyondAscii = std::ranges::count_if(text, [](unsigned char byte) { return byte >= 0x80; });
        sample.mostTokens = std::max(sample.mostTokens, (text.size() + beyondAscii) / 2);
    }
    return sample;
}

/// Without examples a model has only this to tell it how a fact must be worded to be read.
std::string formatHint(const World& world, const StateSample& sample) {
    constexpr std::size_t mostAttributes = 20;
    constexpr std::size_t mostPhrases = 10;
    const std::string parting = concat(", with \"", world.phraseDelimiter(), "\" between facts.");
    const std::vector<std::string> pattern = world.statePhrases({{"ENTITY", "ATTRIBUTE", "VALUE"}});
    // A domain such as TextWorld words its own attributes otherwise than one that it does not know.
    const auto followsPattern = [&](const auto& entry) {
        const std::vector<std::string> own = world.statePhrases({entry.second});
        return own.empty() || own.front().starts_with('"') ||
               own.front().starts_with(concat("the ", entry.first, " of "));
    };
    if (!pattern.empty() && pattern.front().starts_with("the ATTRIBUTE of ") &&
        std::ranges::all_of(sample.firstFacts, followsPattern)) {
        const std::vector<std::string> attributes = commonest(sample.attributes, mostAttributes);
        return concat("Write each fact as \"", pattern.front(), '"', parting,
                      attributes.empty() ? "" : concat(" The attributes are: ", join(attributes, ", "), "."));
    }
    std::vector<std::string> phrases;
    if (const auto& listed = world.stateCandidates(); !listed.empty()) {
        phrases = {listed.front().candidates.front().phrase, listed.back().candidates.back().phrase};
    } else {
        for (const std::string& attribute : commonest(sample.attributes, mostPhrases)) {
            std::ranges::move(world.statePhrases({sample.firstFacts.at(attribute)}), std::back_inserter(phrases));
        }
    }
    return phrases.empty() ? "Write short facts" + parting
                           : concat("Write each fact as in \"", join(phrases, "\" or \""), '"', parting);
}

Warnings lackingExamples(const PromptKit& kit, const TrainingSettings& settings, std::size_t annotated,
                         std::size_t wantedAnnotated, const std::string& layer) {
    Warnings warnings;
    addWarning(warnings,
               {"few_annotated_examples", wantedAnnotated - annotated,
                concat("Only ", annotated, " of the ", wantedAnnotated,
                       " examples that should show their facts can, since too few training contexts have the layer \"",
                       layer, "\"."),
                "Annotate more of them, or ask for fewer shots."});
    const std::size_t withNext = kit.examplesFor(Asked::Sentence).size();
    addWarning(warnings,
               {"few_sentence_examples", kit.examples.size() - withNext,
                concat("Only ", withNext, " of the ", kit.examples.size(), " examples have a next sentence to show."),
                "Give longer transcripts, or ask for fewer shots."});
    addWarning(warnings, {"nothing_to_impute",
                          methodNamed(settings.method).imputesExamples && annotated == kit.examples.size() ? 1U : 0U,
                          "No example is unannotated, so this run is the same as a scratchpad.",
                          "Make annotated-shots smaller than shots."});
    return warnings;
}

} // namespace

DrawnPrompt drawPrompt(const TrainingSettings& settings, const TrainingData& data, const Task& task) {
    const Method& method = methodNamed(settings.method);
    const TrainingSettings worded = withUsualPrompts(settings);
    const StateSample sample = sampleStates(data, task);
    const auto instructionFrom = [hint = formatHint(*data.world, sample)](const std::string& text) {
        return text == "none" ? "" : replaced(text, "{format}", hint);
    };
    constexpr std::size_t withoutAnnotations = 256;
    const std::size_t usualTokens =
        sample.mostTokens == 0 ? withoutAnnotations : std::min<std::size_t>(sample.mostTokens + 32, 4096);
    DrawnPrompt drawn{
        {.isScratchpad = method.usesScratchpad,
         .ofStates = {instructionFrom(worded.instruction), worded.layout},
         .ofSentences = {instructionFrom(worded.sentenceInstruction), worded.sentenceLayout},
         .stateTokens = settings.answerTokens > 0 ? static_cast<std::size_t>(settings.answerTokens) : usualTokens},
        drawExamples(data.train, settings)};
    const std::int64_t usualAnnotated = method.imputesExamples ? (settings.shots + 1) / 2 : settings.shots;
    const auto wanted = static_cast<std::size_t>(
        method.usesScratchpad && settings.annotatedShots >= 0 ? settings.annotatedShots : usualAnnotated);
    std::size_t annotated = 0;
    for (const Example& source : drawn.sources) {
        const Passage& example = drawn.kit.examples.emplace_back(
            exampleOf(data, source, method.usesScratchpad, drawn.kit.examples.size() < wanted));
        annotated += example.lines.back().facts ? 1 : 0;
    }
    drawn.warnings = lackingExamples(drawn.kit, settings, annotated, wanted, data.layer);
    return drawn;
}

std::array<std::string, 2> previewPrompts(const TrainingSettings& settings, const TrainingData& data,
                                          const Task& task) {
    const PromptKit kit = drawPrompt(settings, data, task).kit;
    if (data.dev.items.empty()) {
        throw Error("the transcripts are too short to give a context");
    }
    const Example example = data.dev.items[std::min<std::size_t>(1, data.dev.items.size() - 1)].example;
    const Notes notes(example.step + 1, "…");
    const auto textFor = [&](Asked asked) {
        return PromptQuestion{kit,          *data.world, asked, data.dev.corpus.transcripts[example.transcript],
                              example.step, notes}
            .prompt()
            .plainText();
    };
    return {textFor(Asked::State), textFor(Asked::Sentence)};
}

} // namespace statelens
