#include "interpret/pair.h"

#include "training/given_texts.h"

#include <numbers>

namespace statelens {

bool Preference::tellsApart() const {
    return gap() >= std::numbers::ln2;
}

std::vector<PairTexts> readPairs(const std::filesystem::path& file,
                                 const std::function<void(const PairTexts&)>& check) {
    std::vector<PairTexts> pairs;
    forEachJsonLine(file, [&](const Json& line) {
        const auto textOf = [&](const char* name) {
            if (!line.is_object() || !line.contains(name) || !line[name].is_string()) {
                throw Error(concat("a pair needs \"", name, "\" as a string"));
            }
            return line[name].get<std::string>();
        };
        pairs.push_back({textOf("clean"), textOf("corrupted"), textOf("answer"), textOf("foil")});
        if (check) {
            check(pairs.back());
        }
    });
    if (pairs.empty()) {
        throw FileError(file, "has no pairs");
    }
    return pairs;
}

Pair givenPair(const LanguageModel& language, const PairTexts& texts) {
    TokenPair tokens{contextTokens(language, texts.clean), contextTokens(language, texts.corrupted)};
    if (tokens.clean.size() != tokens.corrupted.size()) {
        throw Error(concat("the clean text has ", tokens.clean.size(), " tokens and the corrupted one ",
                           tokens.corrupted.size(), ", and patching needs equal lengths"));
    }
    tokens.answer = candidateTokens(language, tokens.clean, texts.answer);
    tokens.foil = candidateTokens(language, tokens.clean, texts.foil);
    if (texts.answer.empty() || texts.foil.empty() || tokens.answer.empty() || tokens.foil.empty()) {
        throw Error("neither the answer nor the foil may be empty");
    }
    return {texts, std::move(tokens)};
}

Preference preferenceOf(const Model& model, const Pair& pair, const Task& task) {
    const Patcher patcher(model, pair.tokens, Site::Residual, task);
    return {patcher.clean(), patcher.corrupted()};
}

Warning notToldApart(std::span<const Preference> preferences) {
    constexpr std::size_t mostCases = 20;
    Warning warning{.kind = "not_told_apart",
                    .remedy = "Use pairs in which the clean text at least doubles the odds "
                              "of the answer against the foil."};
    for (std::size_t index = 0; index < preferences.size(); ++index) {
        if (const Preference& one = preferences[index]; !one.tellsApart() && ++warning.count <= mostCases) {
            warning.cases.push_back(concat("pair ", index + 1, ": ", formatFixed(one.clean, 2),
                                           " after the clean text, ", formatFixed(one.corrupted, 2),
                                           " after the corrupted one"));
        }
    }
    warning.message = concat("The model does not tell ", warning.count, " of ", preferences.size(),
                             " pairs apart, and effects that rest on those mean little.");
    return warning;
}

Json toJson(const PairTexts& texts) {
    return {{"clean", texts.clean}, {"corrupted", texts.corrupted}, {"answer", texts.answer}, {"foil", texts.foil}};
}

Json toJson(const Pair& pair, const Preference& preference) {
    Json json = toJson(pair.texts);
    if (const std::optional<PairOrigin>& origin = pair.origin) {
        json.update({{"transcript", origin->transcript},
                     {"step", origin->step},
                     {"entity", origin->entity},
                     {"changed_step", origin->changedStep},
                     {"clean_word", origin->cleanWord},
                     {"corrupted_word", origin->corruptedWord},
                     {"question", origin->question}});
    }
    json.update({{"clean_difference", preference.clean},
                 {"corrupted_difference", preference.corrupted},
                 {"told_apart", preference.tellsApart()}});
    return json;
}

} // namespace statelens
