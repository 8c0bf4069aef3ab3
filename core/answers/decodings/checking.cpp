#include "answers/decodings/checking.h"

#include <numeric>

namespace statelens {
namespace {

/// While it lives, a transcript without annotations has a believed state at one step, and an opening to go with it.
class BelievedContext {
public:
    BelievedContext(Transcript& transcript, std::size_t step, const std::optional<State>& state)
        : transcript_(transcript), step_(step), simulator_(worldOf(transcript).simulator()) {
        // A game's response is judged by the recorded one, which is the very answer.
        if (state && worldOf(transcript).kindAfter(transcript, step) != SentenceKind::Response) {
            transcript.steps.front().states[simulator_.layer()] = openingInText(transcript).value_or(*state);
            transcript.steps[step].states[simulator_.layer()] = *state;
            canCheck_ = simulator_.canJudge(transcript, step);
        }
    }
    ~BelievedContext() {
        transcript_.steps.front().states.clear();
        transcript_.steps[step_].states.clear();
    }
    BelievedContext(const BelievedContext&) = delete;
    BelievedContext& operator=(const BelievedContext&) = delete;

    bool canCheck() const { return canCheck_; }

    /// Nothing if the rules accept the sentence.
    std::optional<std::string> objectionTo(const std::string& sentence) const {
        try {
            Judgement judgement = simulator_.judge(transcript_, step_, sentence, Strictness::Strict);
            return judgement.verdict == Verdict::Coherent ? std::nullopt : std::optional(std::move(judgement.reason));
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& failure) {
            // A model can believe in a state that the world cannot have.
            return failure.what();
        }
    }

private:
    Transcript& transcript_;
    std::size_t step_;
    const Simulator& simulator_;
    bool canCheck_ = false;
};

/// The samples of one context, as its draws come in.
struct CheckedContext {
    std::vector<Sample> samples;
    std::vector<TurnedDown> turnedDown; ///< since the last sample

    void take(std::string sentence, const BelievedContext& context, std::size_t pool) {
        if (!context.canCheck()) {
            samples.push_back({.text = std::move(sentence), .check = SampleCheck::Unchecked});
        } else if (std::optional<std::string> objection = context.objectionTo(sentence)) {
            turnedDown.push_back({std::move(sentence), std::move(*objection)});
        } else {
            samples.push_back({.text = std::move(sentence),
                               .check = SampleCheck::Passed,
                               .turnedDown = std::exchange(turnedDown, {})});
        }
        if (turnedDown.size() == pool) {
            std::string first = turnedDown.front().text;
            samples.push_back({.text = std::move(first),
                               .check = SampleCheck::NonePassed,
                               .turnedDown = std::exchange(turnedDown, {})});
        }
    }
};

} // namespace

std::vector<std::vector<Sample>> checkedSamples(const Predictor& predictor, Beliefs& beliefs,
                                                const SamplingOptions& sampling, std::size_t pool, const Task& task) {
    std::vector<CheckedContext> contexts(beliefs.examples.size());
    std::vector<std::size_t> open(contexts.size());
    std::iota(open.begin(), open.end(), 0);
    SamplingOptions round = sampling;
    while (!open.empty() && round.count > 0) {
        std::vector<Example> examples;
        std::ranges::transform(open, std::back_inserter(examples),
                               [&](std::size_t index) { return beliefs.examples[index]; });
        std::vector<std::vector<std::string>> drawn = predictor.sentences(beliefs.texts, examples, round, task);
        std::vector<std::size_t> unfinished;
        for (std::size_t place = 0; place < open.size(); ++place) {
            throwIfStopped(task.stop);
            CheckedContext& context = contexts[open[place]];
            const BelievedContext believed(beliefs.texts.transcripts[examples[place].transcript], examples[place].step,
                                           beliefs.states[open[place]]);
            for (std::size_t draw = 0; draw < drawn[place].size() && context.samples.size() < sampling.count; ++draw) {
                context.take(std::move(drawn[place][draw]), believed, pool);
            }
            if (drawn[place].empty()) {
                // A server has refused. Half of a context's samples would be its luckiest, so it has no answer at all.
                context.samples.clear();
            } else if (context.samples.size() < sampling.count) {
                unfinished.push_back(open[place]);
            }
        }
        open = std::move(unfinished);
        // Most contexts need few draws and some need many, so each round draws as many as all before it.
        round.skipped += round.count;
        round.count = std::min(round.skipped, sampling.count * pool - round.skipped);
    }
    std::vector<std::vector<Sample>> samples;
    samples.reserve(contexts.size());
    for (CheckedContext& context : contexts) {
        samples.push_back(std::move(context.samples));
    }
    return samples;
}

} // namespace statelens
