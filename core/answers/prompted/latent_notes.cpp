#include "answers/prompted/latent_notes.h"

#include "training/trivial_states.h"

#include <algorithm>
#include <numeric>

namespace statelens {
namespace {

/// Nothing if no sample can be read. `question` asks for samples of the state.
std::optional<std::string> likeliestNote(PromptedModel& model, const PromptQuestion& question, const Task& task) {
    std::vector<Notes> pads;
    for (const auto replies = model.write({&question, 1}, 1, task); const Completion& sample : replies.front().value) {
        const ParsedState parsed = readAnswer(question.world, sample.text, Matching::Loose).parsed;
        if (!parsed.facts.empty() || parsed.unparsablePhrases == 0) {
            pads.emplace_back(question.notes.begin(), question.notes.end()).at(question.step) = simplified(sample.text);
        }
    }
    std::vector<PromptQuestion> next;
    next.reserve(pads.size());
    for (const Notes& pad : pads) {
        next.push_back({question.kit, question.world, Asked::Sentence, question.transcript, question.step, pad,
                        question.world.longestSentence()});
    }
    const std::vector<std::vector<std::string>> sentences(next.size(),
                                                          {question.transcript.steps[question.step + 1].text});
    const auto scores = model.score(next, sentences, task);
    std::optional<std::size_t> best;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        if (!scores[index].value.empty() &&
            (!best || scores[index].value.front().logProbability > scores[*best].value.front().logProbability)) {
            best = index;
        }
    }
    return best ? pads[*best][question.step] : std::nullopt;
}

/// Against a gold state that the prompt withholds. It only measures.
double agreementOf(const std::string& note, const TrainingData& data, const Transcript& transcript, std::size_t step) {
    StateAnswer answer{.written = readAnswer(*data.world, note, Matching::Loose).parsed};
    if (data.world->stateCandidates().empty()) {
        Respelling(transcript, data.layer).apply(answer, step);
    }
    return f1Of(canonicalStateAt(*data.world, transcript, step, data.layer), answer.written);
}

} // namespace

std::string imputeNotes(DrawnPrompt& drawn, PromptedModel& model, const TrainingData& data,
                        const TrainingSettings& settings, const Task& task) {
    const auto isUnannotated = [](const Passage& example) { return !example.lines.back().facts; };
    PromptKit teaching = drawn.kit;
    std::erase_if(teaching.examples, isUnannotated);
    const SamplingOptions sampling{.count = static_cast<std::size_t>(settings.candidates),
                                   .seed = static_cast<std::uint64_t>(settings.seed)};
    const Task quiet{.stop = task.stop, .onNotice = task.onNotice};
    std::size_t imputed = 0;
    std::size_t missed = 0;
    std::vector<double> agreements;
    for (std::size_t index = 0; index < drawn.sources.size(); ++index) {
        Passage& example = drawn.kit.examples[index];
        const Transcript& transcript = data.train.corpus.transcripts[drawn.sources[index].transcript];
        const std::size_t steps =
            isUnannotated(example) ? std::min(example.lines.size(), transcript.steps.size() - 1) : 0;
        Notes notes(example.lines.size());
        for (std::size_t step = 0; step < steps; ++step) {
            task.advance({"Imputing the examples' facts", static_cast<std::int64_t>(index), std::ssize(drawn.sources)});
            PassageLine& line = example.lines[step];
            if (!line.facts) {
                line.facts = likeliestNote(model,
                                           {teaching, *data.world, Asked::State, transcript, step, notes,
                                            teaching.stateTokens, sampling.streamsFor(transcript, step)},
                                           quiet);
                line.isImputed = line.facts.has_value();
                ++(line.isImputed ? imputed : missed);
            }
            notes[step] = line.facts;
            if (line.isImputed && transcript.steps[step].state(data.layer) != nullptr) {
                agreements.push_back(agreementOf(*line.facts, data, transcript, step));
            }
        }
    }
    addWarning(drawn.warnings, {"unimputed_steps", missed,
                                concat(missed, " of ", missed + imputed,
                                       " unannotated steps of the examples stay without facts, "
                                       "since no sample could be read."),
                                "Raise annotated-shots or candidates, or take a larger model."});
    const double sum = std::accumulate(agreements.begin(), agreements.end(), 0.0);
    return concat("It imputed the facts of ", imputed, " steps",
                  agreements.empty()
                      ? ""
                      : concat(", with a fact F1 of ", formatPercent(sum / static_cast<double>(agreements.size())),
                               " against the withheld ones"),
                  ".");
}

} // namespace statelens
