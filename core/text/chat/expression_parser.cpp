#include "text/chat/expression_parser.h"

#include <algorithm>
#include <charconv>
#include <locale>

namespace statelens::jinja {
namespace {

bool isInName(char letter) {
    return std::isalnum(letter, std::locale::classic()) || letter == '_';
}

Expression literal(Json value) {
    Expression expression;
    expression.value = std::move(value);
    return expression;
}

Expression applied(Expression::Kind kind, std::string name, Expression subject) {
    Expression expression{kind, std::move(name)};
    expression.parts.push_back(std::move(subject));
    return expression;
}

} // namespace

void ExpressionParser::refuse() const {
    throw Error(concat("it has \"", trim(rest_).substr(0, 40), "\", which is not understood"));
}

bool ExpressionParser::take(std::string_view word) {
    rest_ = trim(rest_);
    const bool goesOn = rest_.size() > word.size() &&
                        (isInName(word.back()) ? isInName(rest_[word.size()]) : word == "=" && rest_[1] == '=');
    if (!rest_.starts_with(word) || goesOn) {
        return false;
    }
    rest_.remove_prefix(word.size());
    return true;
}

void ExpressionParser::expect(std::string_view word) {
    if (!take(word)) {
        refuse();
    }
}

void ExpressionParser::expectEnd() {
    if (!trim(rest_).empty()) {
        refuse();
    }
}

std::string ExpressionParser::name() {
    rest_ = trim(rest_);
    std::string word(rest_.begin(), std::ranges::find_if_not(rest_, isInName));
    if (word.empty()) {
        refuse();
    }
    rest_.remove_prefix(word.size());
    return word;
}

Expression ExpressionParser::expression() {
    Expression value = binary(0);
    if (!take("if")) {
        return value;
    }
    Expression choice = applied(Expression::Kind::Choice, "", binary(0));
    choice.parts.push_back(std::move(value));
    choice.parts.push_back(take("else") ? expression() : literal(Json(Json::value_t::discarded)));
    return choice;
}

Expression ExpressionParser::binary(std::size_t level) {
    // From the loosest to the tightest.
    static const std::vector<std::vector<std::string>> levels{
        {"or"}, {"and"}, {"==", "!=", "<=", ">=", "<", ">", "in", "not in"}, {"+", "-"}, {"~"}, {"*", "%"}};
    constexpr std::size_t levelOfNot = 2;
    // This bounds the depth of what is read, and so the stack.
    constexpr std::size_t mostOperands = 1000;
    if (++operands_ > mostOperands) {
        throw Error("it has too long an expression");
    }
    if (level == levels.size()) {
        return filtered();
    }
    if (level == levelOfNot && take("not")) {
        return applied(Expression::Kind::Operator, "not", binary(level));
    }
    Expression left = binary(level + 1);
    while (true) {
        const auto sign = std::ranges::find_if(levels[level], [&](const std::string& one) { return take(one); });
        if (sign == levels[level].end()) {
            return left;
        }
        left = applied(Expression::Kind::Operator, *sign, std::move(left));
        left.parts.push_back(binary(level + 1));
    }
}

void ExpressionParser::addArguments(std::vector<Expression>& parts, std::string_view closing) {
    while (!take(closing)) {
        Expression argument = expression();
        if (argument.kind == Expression::Kind::Variable && take("=")) {
            const std::string keyword = argument.name;
            argument = expression();
            argument.keyword = keyword;
        }
        parts.push_back(std::move(argument));
        take(",");
    }
}

Expression ExpressionParser::filtered() {
    constexpr std::size_t mostFilters = 50;
    const bool isNegative = take("-");
    Expression value = withMembers();
    if (isNegative) {
        Expression difference = applied(Expression::Kind::Operator, "-", literal(0));
        difference.parts.push_back(std::move(value));
        value = std::move(difference);
    }
    for (std::size_t count = 0; count < mostFilters; ++count) {
        const bool isTest = take("is");
        if (!isTest && !take("|")) {
            break;
        }
        const bool isDenied = isTest && take("not");
        value = applied(isTest ? Expression::Kind::Test : Expression::Kind::Filter, name(), std::move(value));
        if (take("(")) {
            addArguments(value.parts);
        }
        if (isDenied) {
            value = applied(Expression::Kind::Operator, "not", std::move(value));
        }
    }
    return value;
}

Expression ExpressionParser::withMembers() {
    constexpr std::size_t mostMembers = 50;
    Expression value = primary();
    for (std::size_t count = 0; count < mostMembers; ++count) {
        if (take(".")) {
            value = applied(Expression::Kind::Member, "", std::move(value));
            value.parts.push_back(primary());
            if (Expression& key = value.parts.back(); key.kind == Expression::Kind::Variable) {
                key = literal(key.name);
            }
        } else if (take("[")) {
            value = subscript(std::move(value));
        } else if (take("(")) {
            value = applied(Expression::Kind::Call, "", std::move(value));
            addArguments(value.parts);
        } else {
            break;
        }
    }
    return value;
}

Expression ExpressionParser::subscript(Expression subject) {
    Expression value = applied(Expression::Kind::Member, "", std::move(subject));
    do {
        const bool isLeftOut = trim(rest_).starts_with(':') || trim(rest_).starts_with(']');
        value.parts.push_back(isLeftOut ? literal(nullptr) : expression());
    } while (take(":"));
    expect("]");
    if (value.parts.size() > 2) {
        value.kind = Expression::Kind::Slice;
        value.parts.resize(4);
    }
    return value;
}

Expression ExpressionParser::primary() {
    if (take("(")) {
        Expression inner = expression();
        if (take(",")) {
            inner = applied(Expression::Kind::List, "", std::move(inner));
            addArguments(inner.parts);
        } else {
            expect(")");
        }
        return inner;
    }
    if (take("[")) {
        Expression list{Expression::Kind::List};
        addArguments(list.parts, "]");
        return list;
    }
    if (rest_.starts_with('"') || rest_.starts_with('\'')) {
        return literal(quoted());
    }
    const std::string word = name();
    if (std::int64_t number = 0; std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc()) {
        return literal(number);
    }
    if (word == "true" || word == "True" || word == "false" || word == "False") {
        return literal(asciiLower(word) == "true");
    }
    return word == "none" || word == "None" ? literal(nullptr) : Expression{Expression::Kind::Variable, word};
}

std::string ExpressionParser::quoted() {
    constexpr std::string_view escapes = "ntr\\'\"";
    constexpr std::string_view meanings = "\n\t\r\\'\"";
    std::string text;
    // Neighbouring strings are one.
    while (rest_.starts_with('"') || rest_.starts_with('\'')) {
        std::size_t place = 1;
        for (; place < rest_.size() && rest_[place] != rest_.front(); ++place) {
            if (rest_[place] != '\\') {
                text += rest_[place];
            } else if (++place < rest_.size() && escapes.find(rest_[place]) != std::string_view::npos) {
                text += meanings[escapes.find(rest_[place])];
            } else {
                refuse();
            }
        }
        if (place == rest_.size()) {
            refuse();
        }
        rest_ = trim(rest_.substr(place + 1));
    }
    return text;
}

} // namespace statelens::jinja
