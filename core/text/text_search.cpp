#include "text/text_search.h"

#include "support/error.h"

#include <nlohmann/json.hpp>

namespace statelens {
namespace {

/// Rewrites an expression of Oniguruma for PCRE2. It lets through only what means the same in both.
std::string toPcre2Dialect(std::string_view expression) {
    // An escape, the opening of a group with options, a count, or else one character.
    static const Pattern elements(R"((?s)\\[pP]\{\w*\}|\\.|\(\?<?.:?|\{\d*,?\d*\}\+?|\[\^?\]?|&&|.)");
    static const Pattern sharedEscape(R"(^\\(?:[pP]\{[CLMNPSZ][a-z]?\}|[dDfnrt]|[^0-9A-Za-z])$)");
    static const Pattern sharedGroup(R"(^\(\?(?:[:=!>]|<[=!]|i:))");

    std::string result;
    bool inClass = false;
    for (const std::string_view element : elements.findAll(expression)) {
        if (element == "\\s") {
            result += inClass ? std::string(whiteSpaceClass) : concat("[", whiteSpaceClass, "]");
            continue;
        }
        if (element == "\\S" && !inClass) {
            result += concat("[^", whiteSpaceClass, "]");
            continue;
        }
        bool isShared = true;
        if (element.starts_with('\\')) {
            isShared = sharedEscape.occursIn(element);
        } else if (element.starts_with('[')) {
            isShared = !inClass && !element.ends_with(']');
            inClass = true;
        } else if (inClass) {
            isShared = element != "&&" && !element.ends_with('\\');
            inClass = !contains(element, "]");
        } else if (element.starts_with("(?")) {
            isShared = sharedGroup.occursIn(element);
        } else if (element.starts_with('{')) {
            isShared = !element.starts_with("{,") && !element.ends_with('+');
        } else {
            isShared = element != "^" && element != "$";
        }
        if (!isShared) {
            throw Error(concat("'", element, "' is not supported"));
        }
        result += element;
    }
    return result;
}

} // namespace

TextSearch::TextSearch(const TokenizerPart& part) {
    const nlohmann::json& pattern = part["pattern"];
    if (pattern.contains("Regex")) {
        const auto expression = pattern["Regex"].get<std::string>();
        try {
            pattern_.emplace(toPcre2Dialect(expression));
        } catch (const Error& failure) {
            throw Error(concat("in the pattern ", expression, " of ", part.type(), ": ", failure.what()));
        }
    } else if (pattern.contains("String")) {
        literal_ = pattern["String"].get<std::string>();
    }
    // The tokenizers package cuts the text at empty matches too, which findAll() does not report.
    if (pattern_ ? pattern_->canMatchNothing() : literal_.empty()) {
        part.refuseOption("pattern");
    }
}

std::vector<std::string_view> TextSearch::findAll(std::string_view text) const {
    if (pattern_) {
        return pattern_->findAll(text);
    }
    std::vector<std::string_view> matches;
    for (std::size_t start = text.find(literal_); start != std::string_view::npos;
         start = text.find(literal_, start + literal_.size())) {
        matches.push_back(text.substr(start, literal_.size()));
    }
    return matches;
}

std::string TextSearch::replaceAll(std::string_view text, std::string_view replacement) const {
    std::string result;
    std::size_t copied = 0;
    for (const std::string_view match : findAll(text)) {
        const std::size_t start = match.data() - text.data();
        result.append(text.substr(copied, start - copied)).append(replacement);
        copied = start + match.size();
    }
    return result.append(text.substr(copied));
}

} // namespace statelens
