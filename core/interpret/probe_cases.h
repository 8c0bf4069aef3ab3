#pragma once

#include "answers/opened_model.h"
#include "interpret/state_codes.h"
#include "support/warning.h"

#include <array>

namespace statelens {

/// Where a probe reads. The first three are in the text.
enum class Position { Mention, SentenceEnd, ContextEnd, Question };
inline constexpr std::size_t positionsInText = 3;

/// "mention", "sentence-end", "context-end" and "question".
std::vector<std::string> positionNames();
/// Such as "the last mention".
std::string describe(Position position);

using TextPlaces = std::array<std::vector<std::int64_t>, positionsInText>;
/// The tokens of each position in the text. Nothing if the context, as far as the model reads it, does not name the
/// entity.
std::optional<TextPlaces> placesOf(const OpenedModel& model, const Transcript& transcript, std::size_t step,
                                   const std::string& entity, const TokenIds& source);

/// One entity at one step.
struct ProbeCase {
    Example example;
    std::string entity;
    std::size_t state = 0; ///< its number among the codes
};

struct ProbeWishes {
    std::string layer;
    bool takesTrivial = false; ///< cases whose state is the opening's, or empty
    std::size_t mostCases = 0;
    std::uint64_t mostBytes = 0; ///< of activations
    std::uint64_t seed = 1;
    /// Whether the model reads what it does before a next sentence, and is asked no question.
    bool isForSentences = false;
    std::optional<std::size_t> leftOut; ///< a transcript
};

/// Cases with their activations, which are captured once for all probes.
struct ProbeData {
    std::vector<ProbeCase> cases;
    StateCodes codes;
    /// By position and depth, with a vector for each case.
    std::array<std::vector<Vectors>, positionsInText + 1> activations;
    std::size_t transcripts = 0; ///< that the cases are from
    Warnings warnings;
};

/// Takes transcripts in a random order until a bound is reached.
ProbeData captureCases(const OpenedModel& model, const World& world, const Corpus& corpus, const ProbeWishes& wishes,
                       const Task& task);

} // namespace statelens
