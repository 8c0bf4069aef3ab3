#include "text/pre_tokenizer.h"

#include "support/strings.h"
#include "text/byte_level.h"
#include "text/metaspace.h"
#include "text/text_search.h"

#include <map>

namespace statelens {
namespace {

/// What becomes of the matches at which a text is split.
enum class SplitBehavior { Removed, Isolated, MergedWithPrevious, MergedWithNext, Contiguous };

SplitBehavior splitBehaviorOf(const TokenizerPart& part) {
    static const std::map<std::string, SplitBehavior> behaviors = {
        {"Removed", SplitBehavior::Removed},
        {"Isolated", SplitBehavior::Isolated},
        {"MergedWithPrevious", SplitBehavior::MergedWithPrevious},
        {"MergedWithNext", SplitBehavior::MergedWithNext},
        {"Contiguous", SplitBehavior::Contiguous}};
    const auto found = behaviors.find(part.text("behavior"));
    if (found == behaviors.end()) {
        part.refuseOption("behavior");
    }
    return found->second;
}

bool staysJoined(SplitBehavior behavior, bool leftIsMatch, bool rightIsMatch) {
    switch (behavior) {
    case SplitBehavior::MergedWithPrevious:
        return !leftIsMatch && rightIsMatch;
    case SplitBehavior::MergedWithNext:
        return leftIsMatch && !rightIsMatch;
    case SplitBehavior::Contiguous:
        return leftIsMatch == rightIsMatch;
    default:
        return false;
    }
}

/// `invert` treats the text between the matches as the matches.
PreTokenizer::Step splittingStep(TextSearch search, SplitBehavior behavior, bool invert = false) {
    return [search = std::move(search), behavior, invert](const PreTokenizer::Word& word,
                                                          std::vector<PreTokenizer::Word>& result) {
        const std::string_view text = word.text;
        std::size_t start = 0;
        bool lastWasMatch = false;
        const auto takeUpTo = [&](std::size_t end, bool isMatch) {
            if (end == start) {
                return;
            }
            const std::string_view stretch = text.substr(start, end - start);
            if (start > 0 && staysJoined(behavior, lastWasMatch, isMatch)) {
                result.back().text += stretch;
            } else if (!isMatch || behavior != SplitBehavior::Removed) {
                result.push_back({std::string(stretch), start == 0 ? word.place : PreTokenizer::Place::Later});
            }
            start = end;
            lastWasMatch = isMatch;
        };
        for (const std::string_view match : search.findAll(text)) {
            takeUpTo(match.data() - text.data(), invert);
            takeUpTo(start + match.size(), !invert);
        }
        takeUpTo(text.size(), invert);
    };
}

} // namespace

PreTokenizer::PreTokenizer(const nlohmann::json& description) {
    for (const TokenizerPart& part : TokenizerPart::stepsOf("pre-tokenizer", description, "pretokenizers")) {
        if (part.type() == "Split") {
            part.allowOnly({"pattern", "behavior", "invert"});
            steps_.push_back(splittingStep(TextSearch(part), splitBehaviorOf(part), part.flag("invert", false)));
        } else if (part.type() == "Digits") {
            part.allowOnly({"individual_digits"});
            const Pattern digits(part.flag("individual_digits", false) ? R"(\p{N})" : R"(\p{N}+)");
            steps_.push_back(splittingStep(TextSearch(digits), SplitBehavior::Isolated));
        } else if (part.type() == "WhitespaceSplit") {
            part.allowOnly({});
            const Pattern spaces(concat("[", whiteSpaceClass, "]+"));
            steps_.push_back(splittingStep(TextSearch(spaces), SplitBehavior::Removed));
        } else if (part.type() == "ByteLevel") {
            addByteLevel(part);
        } else if (part.type() == "Metaspace") {
            addMetaspace(part);
        } else {
            part.refuse();
        }
    }
}

void PreTokenizer::addByteLevel(const TokenizerPart& part) {
    part.allowOnly({"add_prefix_space", "use_regex", "trim_offsets"});
    if (part.flag("add_prefix_space", true)) {
        addsPrefixSpace_ = true;
        steps_.emplace_back([](const Word& word, std::vector<Word>& result) {
            const bool continues = word.place == Place::StartOfContinuation;
            result.push_back({continues ? word.text : withPrefixSpace(word.text), word.place});
        });
    }
    if (part.flag("use_regex", true)) {
        steps_.push_back(splittingStep(TextSearch(byteLevelWords()), SplitBehavior::Isolated));
    }
    steps_.emplace_back([](const Word& word, std::vector<Word>& result) {
        result.push_back({toBytePieces(word.text), word.place});
    });
}

void PreTokenizer::addMetaspace(const TokenizerPart& part) {
    const Metaspace options(part);
    marksOnlyTheStart_ = marksOnlyTheStart_ || options.prepend == Metaspace::Prepend::First;
    steps_.emplace_back([options](const Word& word, std::vector<Word>& result) {
        std::string text = replaced(word.text, " ", options.mark);
        const bool wantsMark = (word.place == Place::Start && options.prepend != Metaspace::Prepend::Never) ||
                               (word.place == Place::Later && options.prepend == Metaspace::Prepend::Always);
        if (wantsMark && !text.starts_with(options.mark)) {
            text.insert(0, options.mark);
        }
        result.push_back({std::move(text), word.place});
    });
    if (options.splits) {
        steps_.push_back(splittingStep(TextSearch(options.mark), SplitBehavior::MergedWithNext));
    }
}

std::vector<PreTokenizer::Word> PreTokenizer::split(std::string_view text, Place place) const {
    if (text.empty()) {
        return {};
    }
    std::vector<Word> words{{std::string(text), place}};
    for (const Step& step : steps_) {
        std::vector<Word> result;
        result.reserve(words.size());
        for (const Word& word : words) {
            step(word, result);
        }
        words = std::move(result);
    }
    return words;
}

} // namespace statelens
