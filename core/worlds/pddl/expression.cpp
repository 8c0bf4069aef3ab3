#include "worlds/pddl/expression.h"

#include <algorithm>

namespace statelens::pddl {

Expression readDefinition(const WorldFile& file) {
    const std::string_view text = file.text;
    if (text.size() > maxWorldFileBytes) {
        throw FileError(file.path, concat("has more than the limit of ", maxWorldFileBytes, " bytes"));
    }
    std::vector<Expression> open(1); // the first holds the file's outermost expressions
    std::size_t line = 1;
    for (std::size_t place = 0; place < text.size();) {
        const char letter = text[place];
        std::size_t end = place + 1;
        if (letter == ';') {
            end = text.find('\n', place);
        } else if (letter == '(') {
            if (open.size() > maxNesting) {
                throw FileError(file.path, line, concat("brackets are nested deeper than the limit of ", maxNesting));
            }
            open.push_back({line});
        } else if (letter == ')') {
            if (open.size() == 1) {
                throw FileError(file.path, line, "this \")\" closes nothing");
            }
            open[open.size() - 2].items.push_back(std::move(open.back()));
            open.pop_back();
        } else if (!contains(" \t\r\n\f\v", text.substr(place, 1))) {
            end = text.find_first_of(" \t\r\n\f\v();?", end);
            const std::string_view word = text.substr(place, end - place);
            open.back().items.push_back({line, std::string(word), asciiLower(word)});
        }
        line += letter == '\n' ? 1 : 0;
        place = end;
    }
    if (open.size() > 1) {
        throw FileError(file.path, open.back().line, "this line's \"(\" is never closed");
    }

    // Old files begin with Lisp's (in-package …). Anything else outside the definition would be lost.
    std::vector<Expression>& outermost = open.front().items;
    std::erase_if(outermost, [](const Expression& one) { return one.head() == "in-package"; });
    if (outermost.empty() || outermost.front().head() != "define" || outermost.front().items.size() < 2) {
        throw FileError(file.path, outermost.empty() ? line : outermost.front().line,
                        "PDDL starts with (define (domain NAME) or (define (problem NAME)");
    }
    if (outermost.size() > 1) {
        throw FileError(file.path, outermost[1].line,
                        "this stands after the end of the (define …); look for a \")\" too many");
    }
    return std::move(outermost.front());
}

} // namespace statelens::pddl
