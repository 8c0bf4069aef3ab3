#pragma once

#include "corpus/transcript.h"
#include "support/strings.h"

#include <algorithm>

namespace statelens {

/// A procedure with its opening. Its title is its id, so that the versions of OpenPI can be laid side by side.
inline Transcript openPiProcedure(std::string title) {
    // Every version keeps the HTML entities of wikiHow's titles.
    for (const auto& [entity, text] :
         {std::pair("&#x27;", "'"), {"&#39;", "'"}, {"&quot;", "\""}, {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}}) {
        title = replaced(title, entity, text);
    }
    return {.id = title, .domain = "openpi", .steps = {{"How to " + title + "."}}};
}

/// Of alternatives joined by " | ", the first is taken. A change with a blank part, or one given before, is left out.
inline void addOpenPiChange(State& state, const std::string& entity, const std::string& attribute,
                            const std::string& after) {
    const auto first = [](const std::string& text) { return simplified(split(text, " | ").front()); };
    Fact fact{first(entity), first(attribute), first(after)};
    if (!fact.entity.empty() && !fact.attribute.empty() && !fact.value.empty() &&
        std::ranges::count(state, fact) == 0) {
        state.push_back(std::move(fact));
    }
}

} // namespace statelens
