#pragma once

#include "answers/prompted/prompt_kit.h"
#include "text/chat/chat_format.h"
#include "worlds/world.h"

#include <span>

namespace statelens {

/// A layout that is filled in up to its answer, and that answer.
struct Turn {
    std::string question;
    std::string answer;
    bool opensPassage = false;
};

/// An instruction and turns, of which the last is for the model to answer.
struct Prompt {
    std::string instruction;
    std::vector<Turn> turns;

    /// It ends without a space, which belongs to the answer's first token.
    std::string plainText() const;
    /// That space, if the layout has one.
    std::string lead() const;
    /// The instruction opens the first of them, since some chat formats have no place for a system's message.
    std::vector<ChatMessage> messages() const;
};

/// The facts that a model has written on its scratchpad after each step so far. A step may have none.
using Notes = std::vector<std::optional<std::string>>;

/// One question about one context, whose prompt can be cut to fit. What it refers to must outlive it.
struct PromptQuestion {
    const PromptKit& kit;
    const World& world;
    Asked asked;
    const Transcript& transcript;
    std::size_t step = 0;
    std::span<const std::optional<std::string>> notes;
    std::size_t answerTokens = 0;
    std::vector<Random> streams; ///< one for each sample; none for the greedy answer

    /// Each step of `cut` takes away the last example, and once those are gone the oldest step. The instruction stays.
    Prompt prompt(std::size_t cut = 0) const;
    std::size_t examples() const { return kit.examplesFor(asked).size(); }
    std::size_t mostCut() const { return examples() + step; }
    /// With a smaller cut the context alone would have more than this many tokens.
    std::size_t leastCutFor(std::size_t tokens) const;
    /// What follows an answer in a plain prompt.
    std::string ending() const { return kit.isScratchpad ? "\n" : "\n\n"; }
};

/// Steps `first` to `last`, without their facts.
Passage passageOf(const World& world, const Transcript& transcript, std::size_t first, std::size_t last,
                  bool isScratchpad);

} // namespace statelens
