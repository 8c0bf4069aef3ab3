#pragma once

#include "models/inside/patcher.h"
#include "support/json.h"
#include "training/language_model.h"

namespace statelens {

/// Two texts, and what is true after each.
struct PairTexts {
    std::string clean;
    std::string corrupted;
    std::string answer; ///< after the clean text
    std::string foil;   ///< after the corrupted one

    bool operator==(const PairTexts&) const = default;
};

/// log p(answer) − log p(foil) after each text.
struct Preference {
    double clean = 0;
    double corrupted = 0;

    double gap() const { return clean - corrupted; }
    /// The clean text at least doubles the answer's odds. With less, patching would divide by noise.
    bool tellsApart() const;
};

/// Where the simulator has made a pair.
struct PairOrigin {
    std::string transcript;
    std::size_t step = 0;
    std::string entity;
    std::size_t changedStep = 0;
    std::string cleanWord;
    std::string corruptedWord;
    std::string question; ///< the words of the state that the model is given before it has to choose
};

struct Pair {
    PairTexts texts;
    TokenPair tokens;
    std::optional<PairOrigin> origin;
};

/// Lines of {"clean", "corrupted", "answer", "foil"}. `check` is called for each, and an Error of its gains the line.
std::vector<PairTexts> readPairs(const std::filesystem::path& file,
                                 const std::function<void(const PairTexts&)>& check = {});
/// Tokenizes as `score` does. Texts of unequal lengths are an Error.
Pair givenPair(const LanguageModel& language, const PairTexts& texts);
Preference preferenceOf(const Model& model, const Pair& pair, const Task& task);

/// Of pairs that were used although the model does not tell them apart. They are numbered from 1.
Warning notToldApart(std::span<const Preference> preferences);

Json toJson(const PairTexts& texts);
Json toJson(const Pair& pair, const Preference& preference);

} // namespace statelens
