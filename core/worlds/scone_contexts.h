#pragma once

#include "corpus/transcript.h"

namespace statelens {

/// As in the papers, a context has an instruction and a next one. In a fragment of one or two instructions, where
/// that would leave next to nothing, the last step ends a context too.
inline std::vector<std::size_t> sconeContextSteps(const Transcript& transcript) {
    const std::size_t count = transcript.steps.size();
    std::vector<std::size_t> steps;
    for (std::size_t step = 1; step < (count <= 3 ? count : count - 1); ++step) {
        steps.push_back(step);
    }
    return steps;
}

/// SCONE's instructions have no full stops of their own.
inline std::string sconeText(const Transcript& transcript, std::size_t first, std::size_t last) {
    std::string text = transcript.steps.at(first).text;
    for (std::size_t next = first + 1; next <= last; ++next) {
        text.append(text.ends_with('.') ? " " : ". ").append(transcript.steps.at(next).text);
    }
    return text;
}

} // namespace statelens
