#include "text/chat/template_syntax.h"

#include "text/chat/expression_parser.h"

#include <algorithm>

namespace statelens::jinja {
namespace {

/// A tag, with the text before it.
struct Tag {
    std::string_view before;
    char kind = 0; ///< '%', '{' or '#', and 0 at the template's end
    std::string_view inside;
};

class TemplateParser {
public:
    explicit TemplateParser(std::string_view source) : source_(source) {}

    /// Reads up to a tag that starts with one of `endings`, which is left in ending_ and endingTag_.
    Template block(const std::vector<std::string>& endings) {
        constexpr int mostDepth = 40;
        if (++depth_ > mostDepth) {
            throw Error("its blocks are nested too deeply");
        }
        Template statements;
        for (Tag tag = nextTag();; tag = nextTag()) {
            statements.push_back({Statement::Kind::Text, std::string(tag.before)});
            ExpressionParser parser(tag.inside);
            if (tag.kind == 0 && !endings.empty()) {
                throw Error(concat("it lacks an ", endings.back()));
            }
            if (tag.kind == '{') {
                statements.push_back({.kind = Statement::Kind::Output, .expressions = {parser.expression()}});
                parser.expectEnd();
            }
            const std::string word = tag.kind == '%' ? parser.name() : "";
            if (tag.kind == 0 || std::ranges::count(endings, word) > 0) {
                ending_ = word;
                endingTag_ = parser;
                --depth_;
                return statements;
            }
            // These two only mark what the assistant wrote.
            if (!word.empty() && word != "generation" && word != "endgeneration") {
                statements.push_back(statement(word, parser));
            }
        }
    }

private:
    Statement statement(const std::string& word, ExpressionParser& parser) {
        if (word == "if") {
            return conditional(parser);
        }
        if (word != "for" && word != "set" && word != "macro") {
            throw Error(concat("it has the statement \"", word, "\", which is not implemented"));
        }
        Statement statement{.names = {parser.name()}};
        while (parser.take(word == "for" ? "," : ".")) {
            statement.names.push_back(parser.name());
        }
        if (word == "for") {
            statement.kind = Statement::Kind::For;
            parser.expect("in");
            statement.expressions.push_back(parser.alternatives());
            if (parser.take("if")) {
                statement.expressions.push_back(parser.expression());
            }
        } else if (word == "macro") {
            statement.kind = Statement::Kind::Macro;
            parser.expect("(");
            parser.addArguments(statement.expressions);
        } else {
            statement.kind = Statement::Kind::Set;
            if (parser.take("=")) {
                statement.expressions.push_back(parser.expression());
            }
        }
        parser.expectEnd();
        if (statement.kind != Statement::Kind::Set || statement.expressions.empty()) {
            statement.bodies.push_back(block({"end" + word}));
        }
        return statement;
    }

    Statement conditional(ExpressionParser parser) {
        Statement statement{Statement::Kind::If};
        do {
            statement.expressions.push_back(parser.expression());
            parser.expectEnd();
            statement.bodies.push_back(block({"elif", "else", "endif"}));
            parser = endingTag_;
        } while (ending_ == "elif");
        if (ending_ == "else") {
            statement.bodies.push_back(block({"endif"}));
        }
        return statement;
    }

    /// Where the tag that opens at `opening` closes. Its strings may hold what would close it.
    std::size_t closingOf(std::size_t opening) const {
        const char kind = source_[opening + 1];
        const std::string closing{kind == '{' ? '}' : kind, '}'};
        char quote = 0;
        for (std::size_t place = opening + 2; place < source_.size(); ++place) {
            const char letter = source_[place];
            if (quote != 0) {
                place += letter == '\\' ? 1 : 0;
                quote = letter == quote ? '\0' : quote;
            } else if (source_.substr(place, 2) == closing) {
                return place;
            } else if (kind != '#' && (letter == '"' || letter == '\'')) {
                quote = letter;
            }
        }
        throw Error("it has a tag that is never closed");
    }

    Tag nextTag() {
        const std::size_t opening =
            std::min({source_.find("{%", place_), source_.find("{{", place_), source_.find("{#", place_)});
        Tag tag{source_.substr(place_, opening - place_)};
        if (opening == std::string_view::npos) {
            return tag;
        }
        const std::size_t closing = closingOf(opening);
        tag.kind = source_[opening + 1];
        tag.inside = source_.substr(opening + 2, closing - opening - 2);
        const std::size_t indent = source_.substr(0, opening).find_last_not_of(" \t") + 1;
        if (tag.inside.starts_with('-')) {
            tag.before = tag.before.substr(0, tag.before.find_last_not_of(" \t\n") + 1);
            tag.inside.remove_prefix(1);
        } else if (tag.kind != '{' && (indent == 0 || source_[indent - 1] == '\n')) {
            tag.before.remove_suffix(std::min(tag.before.size(), opening - indent));
        }
        place_ = closing + 2;
        if (tag.inside.ends_with('-')) {
            tag.inside.remove_suffix(1);
            place_ = std::min(source_.find_first_not_of(" \t\n", place_), source_.size());
        } else if (tag.kind != '{' && source_.substr(place_).starts_with('\n')) {
            ++place_;
        }
        return tag;
    }

    std::string_view source_;
    std::size_t place_ = 0;
    int depth_ = 0;
    std::string ending_;
    ExpressionParser endingTag_{""};
};

} // namespace

Template parseTemplate(std::string_view source) {
    std::string text = replaced(source, "\r\n", "\n");
    if (text.ends_with('\n')) {
        text.pop_back();
    }
    return TemplateParser(text).block({});
}

} // namespace statelens::jinja
