#pragma once

#include "corpus/transcript.h"

namespace statelens {

/// What ProPara's JSON and its grids both give.
struct ProParaParagraph {
    std::string id;
    std::vector<std::string> sentences;
    std::vector<std::string> participants; ///< each with its aliases
    /// For each participant, its place at the start and after each sentence.
    std::vector<std::vector<std::string>> places;
};

/// Throws an Error if a participant lacks its name or a place.
Transcript transcriptOf(const ProParaParagraph& paragraph);

} // namespace statelens
