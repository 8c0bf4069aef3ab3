#include "answers/prompted/prompted_predictor.h"

#include "answers/prompted/model_opening.h"
#include "answers/served/server.h"
#include "corpus/splits.h"

#include "answers/prompted/local_model.h"
#include <algorithm>

namespace statelens {
namespace {

/// For each transcript, the last of its steps among the examples.
std::map<std::size_t, std::size_t> lastStepsOf(std::span<const Example> examples) {
    std::map<std::size_t, std::size_t> last;
    for (const Example& example : examples) {
        last[example.transcript] = std::max(last[example.transcript], example.step);
    }
    return last;
}

} // namespace

PromptedPredictor::PromptedPredictor(const RunFolder& run, const PredictorOptions& options, const Task& task)
    : Predictor(run), kit_(readPromptKit(run)), model_(openPromptedModel(run, record(), kit_, options, task)) {}

std::map<std::size_t, PromptedPredictor::Pad*> PromptedPredictor::padsFor(const Corpus& corpus,
                                                                          std::span<const Example> examples) const {
    std::map<std::size_t, Pad*> pads;
    for (const auto& [transcript, last] : lastStepsOf(examples)) {
        pads[transcript] = &pads_[textHash(corpus.transcripts.at(transcript))];
        pads[transcript]->notes.resize(corpus.transcripts[transcript].steps.size());
    }
    return pads;
}

PromptQuestion PromptedPredictor::questionAbout(Asked asked, const Transcript& transcript, std::size_t step,
                                                const Pad& pad) const {
    return {kit_,
            world(),
            asked,
            transcript,
            step,
            pad.notes,
            asked == Asked::State ? kit_.stateTokens : world().longestSentence()};
}

OpenedModel PromptedPredictor::openModel() const {
    // Only a scratchpad has notes, and its run cannot be opened.
    const auto posing = [this](Asked asked, const Transcript& transcript, std::size_t step) {
        return questionAbout(asked, transcript, step, blankPad_);
    };
    const auto note = [this](const PromptQuestion& question, const Fit& fit) { mishaps_.note(question, fit); };
    return dynamic_cast<const LocalModel&>(*model_).opened(posing, note);
}

void PromptedPredictor::fill(const Corpus& corpus, std::span<const Example> steps,
                             const std::map<std::size_t, Pad*>& pads, const Task& task) const {
    std::vector<PromptQuestion> questions;
    std::vector<Pad*> padOf;
    for (const Example& example : steps) {
        if (Pad* pad = pads.at(example.transcript); !pad->replies.contains(example.step)) {
            questions.push_back(
                questionAbout(Asked::State, corpus.transcripts[example.transcript], example.step, *pad));
            padOf.push_back(pad);
        }
    }
    std::vector<Reply> replies = model_->write(questions, 0, task);
    for (std::size_t index = 0; index < replies.size(); ++index) {
        const std::size_t step = questions[index].step;
        if (const std::vector<Completion>& written = replies[index].value;
            kit_.isChat && !written.empty() && written.front().isCut && written.front().text.empty()) {
            replies[index] = {{.refusal = "the model spent all of its answer-tokens before it began to answer, as one "
                                          "that thinks first does"}};
        }
        if (!replies[index].value.empty()) {
            padOf[index]->notes[step] = simplified(replies[index].value.front().text);
        }
        padOf[index]->replies[step] = std::move(replies[index]);
    }
}

void PromptedPredictor::fillScratchpads(const Corpus& corpus, std::span<const Example> examples,
                                        const std::map<std::size_t, Pad*>& pads, const Task& task) const {
    // A group is small enough to be one batch, so that each round goes on from what the last one has read.
    const std::size_t together = kit_.server ? 256 : 24;
    std::vector<Example> ends;
    std::int64_t total = 0;
    for (const auto& [transcript, last] : lastStepsOf(examples)) {
        ends.push_back({transcript, last});
        total += static_cast<std::int64_t>(last) + 1;
    }
    std::int64_t done = 0;
    for (std::size_t first = 0; first < ends.size(); first += together) {
        const auto group = std::span(ends).subspan(first, std::min(together, ends.size() - first));
        for (std::size_t step = 0; step <= std::ranges::max(group, {}, &Example::step).step; ++step) {
            std::vector<Example> round;
            for (const Example& end : group) {
                if (step <= end.step) {
                    round.push_back({end.transcript, step});
                }
            }
            task.advance({"Writing the scratchpad", done, total});
            fill(corpus, round, pads, {.stop = task.stop, .onNotice = task.onNotice});
            done += std::ssize(round);
        }
    }
}

StateAnswers PromptedPredictor::answerStates(const Corpus& corpus, std::span<const Example> examples,
                                             const StateWishes& wishes, const Task& task) const {
    const auto pads = padsFor(corpus, examples);
    if (kit_.isScratchpad) {
        fillScratchpads(corpus, examples, pads, task);
    } else {
        fill(corpus, examples, pads, task);
    }
    std::vector<std::size_t> answered;
    std::vector<PromptQuestion> questions;
    std::vector<Completion> completions;
    std::vector<WrittenState> states;
    for (std::size_t index = 0; index < examples.size(); ++index) {
        const Pad& pad = *pads.at(examples[index].transcript);
        const Reply& reply = pad.replies.at(examples[index].step);
        const PromptQuestion question =
            questionAbout(Asked::State, corpus.transcripts[examples[index].transcript], examples[index].step, pad);
        mishaps_.note(question, reply.fit, !reply.value.empty() && reply.value.front().isCut);
        if (!reply.value.empty()) {
            answered.push_back(index);
            questions.push_back(question);
            completions.push_back(reply.value.front());
            states.push_back(readAnswer(world(), completions.back().text, matching()));
        }
    }
    std::vector<StateAnswer> weighed = model_->weigh(questions, completions, states, wishes, task);
    StateAnswers answers(examples.size());
    for (std::size_t index = 0; index < answered.size(); ++index) {
        StateAnswer& answer = answers[answered[index]].emplace(std::move(weighed[index]));
        answer.written = std::move(states[index].parsed);
        answer.text = std::move(states[index].text);
        if (answer.entities.empty()) {
            answer.entities = predictionOf(answer.written.facts);
        }
    }
    return answers;
}

std::vector<PromptQuestion>
PromptedPredictor::sentenceQuestions(const Corpus& corpus, std::span<const Example> examples, const Task& task) const {
    const auto pads = padsFor(corpus, examples);
    if (kit_.isScratchpad) {
        fillScratchpads(corpus, examples, pads, task);
    }
    std::vector<PromptQuestion> questions;
    for (const Example& example : examples) {
        questions.push_back(questionAbout(Asked::Sentence, corpus.transcripts[example.transcript], example.step,
                                          *pads.at(example.transcript)));
    }
    return questions;
}

std::vector<std::vector<std::string>> PromptedPredictor::writeSentences(const Corpus& corpus,
                                                                        std::span<const Example> examples,
                                                                        const SamplingOptions& options,
                                                                        const Task& task) const {
    std::vector<PromptQuestion> questions = sentenceQuestions(corpus, examples, task);
    for (PromptQuestion& question : questions) {
        question.answerTokens = options.longestIn(world());
        question.streams = options.streamsFor(question.transcript, question.step);
    }
    std::vector<std::vector<std::string>> sentences;
    for (const Reply& reply : model_->write(questions, options.temperature, task)) {
        mishaps_.note(questions[sentences.size()], reply.fit);
        std::vector<std::string>& ofContext = sentences.emplace_back();
        for (const Completion& completion : reply.value) {
            ofContext.push_back(simplified(completion.text));
        }
    }
    return sentences;
}

std::vector<std::vector<SentenceScore>>
PromptedPredictor::scoreSentences(const Corpus& corpus, std::span<const Example> examples,
                                  const std::vector<std::vector<std::string>>& sentences, const Task& task) const {
    const std::vector<PromptQuestion> questions = sentenceQuestions(corpus, examples, task);
    std::vector<std::vector<SentenceScore>> scores;
    for (auto& answered : model_->score(questions, sentences, task)) {
        mishaps_.note(questions[scores.size()], answered.fit);
        scores.push_back(std::move(answered.value));
    }
    return scores;
}

std::vector<std::optional<std::size_t>> PromptedPredictor::rankSentences(const Corpus& corpus,
                                                                         std::span<const Example> examples,
                                                                         const std::vector<std::string>& pool,
                                                                         const Task& task) const {
    const std::vector<PromptQuestion> questions = sentenceQuestions(corpus, examples, task);
    std::vector<std::optional<std::size_t>> likeliest;
    for (const auto& answered : model_->rank(questions, pool, task)) {
        mishaps_.note(questions[likeliest.size()], answered.fit);
        likeliest.push_back(answered.fit.refusal.empty() ? std::optional(answered.value) : std::nullopt);
    }
    return likeliest;
}

std::vector<std::vector<ScoredToken>> PromptedPredictor::tokenScores(const Corpus& corpus, const Example& example,
                                                                     const std::vector<std::string>& sentences,
                                                                     std::size_t rivals, const Task& task) const {
    requireDomainOf(record(), corpus);
    return model_->tokenScores(sentenceQuestions(corpus, {&example, 1}, task).front(), sentences, rivals, task);
}

void PromptedPredictor::foretell(const Workload& workload, const Task& task) const {
    if (!kit_.server) {
        return;
    }
    std::size_t states = workload.states.size();
    if (kit_.isScratchpad) {
        std::vector<Example> all = workload.states;
        all.insert(all.end(), workload.sentences.begin(), workload.sentences.end());
        states = 0;
        for (const auto& [transcript, last] : lastStepsOf(all)) {
            states += last + 1;
        }
    }
    // Scoring takes one more request for each context, to find where its prompt ends.
    const std::size_t scores = workload.scores + (workload.scores > 0 ? workload.sentences.size() : 0);
    task.notice(concat(describeDestination(record().settings), " This takes about ", states + workload.samples + scores,
                       " requests, less those whose answers the run has kept."));
}

Shortfalls PromptedPredictor::shortfalls(const Corpus& corpus, std::span<const Example> examples,
                                         const std::string& /*layer*/, const Task& /*task*/) const {
    Shortfalls found = mishaps_.among(corpus, examples, kit_.stateTokens);
    addWarnings(found.warnings, record().warnings);
    addWarnings(found.warnings, model_->warnings());
    return found;
}

std::vector<ShownPrompt> PromptedPredictor::prompts(const Corpus& corpus, const Example& example,
                                                    const Task& task) const {
    requireDomainOf(record(), corpus);
    const PromptQuestion ofSentence = sentenceQuestions(corpus, {&example, 1}, task).front();
    const Pad& pad = *padsFor(corpus, {&example, 1}).begin()->second;
    std::vector<ShownPrompt> shown{model_->show(questionAbout(Asked::State, ofSentence.transcript, example.step, pad)),
                                   model_->show(ofSentence)};
    shown.front().question = "state";
    shown.back().question = "sentence";
    return shown;
}

} // namespace statelens
