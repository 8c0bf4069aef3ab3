#include "interpret/word_changes.h"

#include "support/strings.h"

#include <cctype>

namespace statelens {
namespace {

std::pair<std::string, std::string> neighboursOf(const std::vector<std::string_view>& words, std::size_t place) {
    return {std::string(place > 0 ? words[place - 1] : ""),
            std::string(place + 1 < words.size() ? words[place + 1] : "")};
}

/// The punctuation that ends the word, or else a space.
char endingOf(std::string_view word) {
    return !word.empty() && std::ispunct(static_cast<unsigned char>(word.back())) != 0 ? word.back() : ' ';
}

} // namespace

WordChanges::WordChanges(const Corpus& corpus, const Task& task) {
    constexpr std::size_t enoughSteps = 20'000;
    std::size_t steps = 0;
    for (const Transcript& transcript : corpus.transcripts) {
        throwIfStopped(task.stop);
        for (std::size_t step = 0; step < transcript.steps.size() && steps < enoughSteps; ++step, ++steps) {
            learn(wordsBetween_, transcript.steps[step].text);
        }
    }
}

void WordChanges::learn(WordsBetween& known, const std::string& sentence) {
    const std::vector<std::string_view> words = split(sentence, " ");
    for (std::size_t place = 0; place < words.size(); ++place) {
        known[neighboursOf(words, place)].emplace(words[place]);
    }
}

std::vector<WordChange> WordChanges::at(const Transcript& transcript, std::size_t step) const {
    WordsBetween ofValid;
    if (const World& world = worldOf(transcript); step > 0 && world.canJudge(transcript, step - 1)) {
        for (const std::string& sentence : world.validSentences(transcript, step - 1)) {
            learn(ofValid, sentence);
        }
    }
    const std::string& text = transcript.steps.at(step).text;
    const std::vector<std::string_view> words = split(text, " ");
    std::vector<WordChange> changes;
    for (std::size_t place = 0; place < words.size(); ++place) {
        std::set<std::string> others = ofValid[neighboursOf(words, place)];
        if (const auto found = wordsBetween_.find(neighboursOf(words, place)); found != wordsBetween_.end()) {
            others.insert(found->second.begin(), found->second.end());
        }
        const std::string_view word = words[place];
        for (const std::string& other : others) {
            if (other != word && !other.empty() && !word.empty() && endingOf(other) == endingOf(word)) {
                const auto offset = static_cast<std::size_t>(word.data() - text.data());
                changes.push_back(
                    {step, place, std::string(word), other, std::string(text).replace(offset, word.size(), other)});
            }
        }
    }
    return changes;
}

std::optional<Transcript> replayedWith(const Transcript& transcript, const WordChange& change, std::size_t lastStep) {
    const Simulator& simulator = worldOf(transcript).simulator();
    // Most changes fail at their own step, which is found out without copying the transcript.
    if (change.step > 0 && (!simulator.canJudge(transcript, change.step - 1) ||
                            !simulator.judge(transcript, change.step - 1, change.text, Strictness::Strict).state)) {
        return std::nullopt;
    }
    Transcript changed = transcript;
    changed.steps.resize(change.step);
    if (change.step == 0) {
        changed.steps.push_back({change.text});
        // An opening that cannot be read gets no state, and not every simulator gives a doubt for it.
        if (!simulator.replay(changed, 0).empty() || !changed.steps[0].states.contains(simulator.layer()) ||
            !simulator.canJudge(changed, 0)) {
            return std::nullopt;
        }
    }
    for (std::size_t step = changed.steps.size(); step <= lastStep; ++step) {
        const std::string& text = step == change.step ? change.text : transcript.steps.at(step).text;
        Judgement judgement = simulator.judge(changed, step - 1, text, Strictness::Strict);
        if (judgement.verdict != Verdict::Coherent || judgement.isAmbiguous || !judgement.state) {
            return std::nullopt;
        }
        changed.steps.push_back({text, {{simulator.layer(), std::move(*judgement.state)}}});
    }
    return changed;
}

} // namespace statelens
