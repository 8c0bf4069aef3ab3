#pragma once

#include "text/chat/template_syntax.h"

namespace statelens::jinja {

/// Reads the inside of one tag, from left to right.
class ExpressionParser {
public:
    explicit ExpressionParser(std::string_view text) : rest_(text) {}

    Expression expression();
    /// Without a trailing "if", which in a loop's head would filter its items.
    Expression alternatives() { return binary(0); }
    std::string name();
    /// Passes over the word or sign if it comes next.
    bool take(std::string_view word);
    void expect(std::string_view word);
    void expectEnd();
    /// Appends those of a list in brackets, which has been opened.
    void addArguments(std::vector<Expression>& parts, std::string_view closing = ")");

private:
    Expression binary(std::size_t level);
    Expression filtered();
    Expression withMembers();
    Expression subscript(Expression subject);
    Expression primary();
    std::string quoted();
    [[noreturn]] void refuse() const;

    std::string_view rest_;
    std::size_t operands_ = 0;
};

} // namespace statelens::jinja
