#include "answers/prompted/prompt.h"

#include "training/sources.h"

#include <utility>

namespace statelens {
namespace {

/// On a scratchpad only a passage's first turn has text of its own, and the others leave out the line for it.
std::string filledLayout(const std::string& layout, const std::optional<std::string>& text) {
    const std::string question = layout.substr(0, layout.rfind("{answer}"));
    const std::size_t place = question.find("{text}");
    if (const std::size_t lineEnd = question.find('\n', place); !text && lineEnd != std::string::npos) {
        return question.substr(lineEnd + 1);
    }
    return replaced(question, "{text}", text.value_or(""));
}

/// Adds the passage's turns to the prompt. If it is open, one more follows for the model to answer.
void addTurns(Prompt& prompt, const Passage& passage, const PromptKit& kit, Asked asked, bool isOpen) {
    std::optional<std::string> unshown = passage.lines.front().text;
    const auto addTurn = [&](Asked kind, const std::string& answer) {
        const bool opensPassage = unshown.has_value();
        const std::string& layout = (kind == Asked::State ? kit.ofStates : kit.ofSentences).layout;
        prompt.turns.push_back({filledLayout(layout, std::exchange(unshown, std::nullopt)), answer, opensPassage});
    };
    for (const PassageLine& line : passage.lines) {
        if (&line != passage.lines.data()) {
            addTurn(Asked::Sentence, line.text);
        }
        if (line.facts && (kit.isScratchpad || asked == Asked::State)) {
            addTurn(Asked::State, *line.facts);
        }
    }
    if (isOpen) {
        addTurn(asked, "");
    } else if (passage.next && (kit.isScratchpad || asked == Asked::Sentence)) {
        addTurn(Asked::Sentence, *passage.next);
    }
}

} // namespace

std::string Prompt::plainText() const {
    std::string text = instruction;
    for (const Turn& turn : turns) {
        text.append(text.empty() ? "" : turn.opensPassage ? "\n\n" : "\n").append(turn.question).append(turn.answer);
    }
    return text.erase(text.size() - lead().size());
}

std::string Prompt::lead() const {
    return turns.back().question.ends_with(' ') ? " " : "";
}

std::vector<ChatMessage> Prompt::messages() const {
    std::vector<ChatMessage> all;
    for (const Turn& turn : turns) {
        const std::string opening = all.empty() && !instruction.empty() ? instruction + "\n\n" : "";
        all.push_back({"user", concat(opening, trim(turn.question))});
        all.push_back({"assistant", turn.answer});
    }
    all.pop_back();
    return all;
}

Passage passageOf(const World& world, const Transcript& transcript, std::size_t first, std::size_t last,
                  bool isScratchpad) {
    Passage passage{.transcript = transcript.id, .step = last};
    // A line break ends an answer, so no text may hold one.
    if (!isScratchpad) {
        passage.lines.push_back({simplified(world.textOfSteps(transcript, first, last))});
        return passage;
    }
    for (std::size_t step = first; step <= last; ++step) {
        passage.lines.push_back({simplified(transcript.steps[step].text)});
    }
    return passage;
}

Prompt PromptQuestion::prompt(std::size_t cut) const {
    Prompt prompt{(asked == Asked::State || kit.isScratchpad ? kit.ofStates : kit.ofSentences).instruction};
    const std::vector<const Passage*> usable = kit.examplesFor(asked);
    for (std::size_t index = 0; index + cut < usable.size(); ++index) {
        addTurns(prompt, *usable[index], kit, asked, false);
    }
    const std::size_t first = cut - std::min(cut, usable.size());
    Passage context = passageOf(world, transcript, first, step, kit.isScratchpad);
    const std::size_t noted = std::min(notes.size(), asked == Asked::State ? step : step + 1);
    for (std::size_t earlier = first; kit.isScratchpad && earlier < noted; ++earlier) {
        context.lines[earlier - first].facts = notes[earlier];
    }
    addTurns(prompt, context, kit, asked, true);
    return prompt;
}

std::size_t PromptQuestion::leastCutFor(std::size_t tokens) const {
    const std::size_t first = firstVisibleStep(transcript, step, tokens);
    return first == 0 ? 0 : examples() + first;
}

} // namespace statelens
