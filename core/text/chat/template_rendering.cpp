#include "text/chat/template_rendering.h"

#include "text/chat/template_values.h"

#include <array>
#include <ctime>
#include <map>

namespace statelens::jinja {
namespace {

/// Some formats tell the model today's date. A run must give the same answers on every day, so it is always the day
/// that Llama 3's own template falls back on.
std::string fixedDate(const std::string& format) {
    std::tm date{};
    date.tm_year = 2024 - 1900;
    date.tm_mon = 6;
    date.tm_mday = 26;
    date.tm_wday = 5;
    std::array<char, 256> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format.c_str(), &date)};
}

class Renderer {
public:
    explicit Renderer(Json variables) { scopes_.push_back(std::move(variables)); }

    std::string textOf(const Template& statements) {
        std::string text;
        for (const Statement& statement : statements) {
            text += textOf(statement);
            spend(text.size());
        }
        return text;
    }

private:
    /// A template comes with a model from anywhere, so it must not take all time or memory.
    void spend(std::size_t bytes) {
        constexpr std::size_t mostSteps = 5'000'000;
        constexpr std::size_t mostBytes = 100'000'000;
        constexpr std::size_t mostScopes = 30;
        if (++steps_ > mostSteps || bytes > mostBytes || scopes_.size() > mostScopes) {
            throw Error("it does not come to an end");
        }
    }

    std::string textOf(const Statement& statement) {
        switch (statement.kind) {
        case Statement::Kind::Text:
            return statement.text;
        case Statement::Kind::Output:
            return printed(valueOf(statement.expressions.front()));
        case Statement::Kind::If:
            for (std::size_t index = 0; index < statement.bodies.size(); ++index) {
                if (index == statement.expressions.size() || isTrue(valueOf(statement.expressions[index]))) {
                    return textOf(statement.bodies[index]);
                }
            }
            break;
        case Statement::Kind::For:
            return textOfLoop(statement);
        case Statement::Kind::Set:
            assign(statement);
            break;
        case Statement::Kind::Macro:
            macros_[statement.names.front()] = &statement;
            break;
        }
        return "";
    }

    void assign(const Statement& statement) {
        Json value =
            statement.bodies.empty() ? valueOf(statement.expressions.front()) : Json(textOf(statement.bodies.front()));
        spend(value.is_string() ? value.get_ref<const std::string&>().size() : 100 * value.size());
        if (statement.names.size() == 1) {
            scopes_.back()[statement.names.front()] = std::move(value);
        } else if (Json* holder = find(statement.names.front())) {
            (*holder)[statement.names.back()] = std::move(value);
        }
    }

    std::string textOfLoop(const Statement& loop) {
        const Json all = valueOf(loop.expressions.front());
        if (loop.names.size() > 1 || !(all.is_array() || all.is_discarded())) {
            throw Error("it loops over something other than a list, which is not implemented");
        }
        std::vector<Json> items;
        for (const Json& item : all.is_array() ? all : Json::array()) {
            scopes_.push_back({{loop.names.front(), item}});
            if (loop.expressions.size() == 1 || isTrue(valueOf(loop.expressions.back()))) {
                items.push_back(item);
            }
            scopes_.pop_back();
        }
        std::string text;
        for (std::size_t index = 0; index < items.size(); ++index) {
            const bool isLast = index + 1 == items.size();
            const Json place{{"index0", index},
                             {"index", index + 1},
                             {"first", index == 0},
                             {"last", isLast},
                             {"length", items.size()},
                             {"revindex", items.size() - index},
                             {"revindex0", items.size() - index - 1},
                             {"previtem", index == 0 ? undefined() : items[index - 1]},
                             {"nextitem", isLast ? undefined() : items[index + 1]}};
            scopes_.push_back({{loop.names.front(), items[index]}, {"loop", place}});
            text += textOf(loop.bodies.front());
            scopes_.pop_back();
            spend(text.size());
        }
        return text;
    }

    Json* find(const std::string& name) {
        for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
            if (scope->contains(name)) {
                return &scope->at(name);
            }
        }
        return nullptr;
    }

    std::vector<Json> valuesOf(std::span<const Expression> expressions) {
        std::vector<Json> values;
        for (const Expression& expression : expressions) {
            values.push_back(valueOf(expression));
        }
        return values;
    }

    Json valueOf(const Expression& expression) {
        spend(0);
        const std::span<const Expression> parts = expression.parts;
        switch (expression.kind) {
        case Expression::Kind::Literal:
            return expression.value;
        case Expression::Kind::Variable:
            return find(expression.name) != nullptr ? *find(expression.name) : undefined();
        case Expression::Kind::List:
            return valuesOf(parts);
        case Expression::Kind::Member:
            return memberOf(valueOf(parts[0]), valueOf(parts[1]));
        case Expression::Kind::Slice:
            return sliceOf(valueOf(parts[0]), valueOf(parts[1]), valueOf(parts[2]), valueOf(parts[3]));
        case Expression::Kind::Call:
            return call(parts[0], parts.subspan(1));
        case Expression::Kind::Filter:
            return applyFilter(expression.name, valueOf(parts[0]), valuesOf(parts.subspan(1)));
        case Expression::Kind::Test:
            return passesTest(expression.name, valueOf(parts[0]), valuesOf(parts.subspan(1)));
        case Expression::Kind::Choice:
            return valueOf(parts[isTrue(valueOf(parts[0])) ? 1 : 2]);
        case Expression::Kind::Operator:
            break;
        }
        Json left = valueOf(parts[0]);
        if (expression.name == "not") {
            return !isTrue(left);
        }
        if (expression.name == "and" || expression.name == "or") {
            return isTrue(left) == (expression.name == "or") ? left : valueOf(parts[1]);
        }
        return applyOperator(expression.name, left, valueOf(parts[1]));
    }

    Json call(const Expression& callee, std::span<const Expression> arguments) {
        const std::vector<Json> values = valuesOf(arguments);
        if (callee.kind == Expression::Kind::Member) {
            return callMethod(printed(valueOf(callee.parts[1])), valueOf(callee.parts[0]), values);
        }
        if (macros_.contains(callee.name)) {
            return callMacro(*macros_.at(callee.name), arguments, values);
        }
        if (callee.name == "namespace") {
            Json members = Json::object();
            for (std::size_t index = 0; index < values.size(); ++index) {
                members[arguments[index].keyword] = values[index];
            }
            return members;
        }
        if (callee.name == "strftime_now" && values.size() == 1) {
            return fixedDate(values.front());
        }
        if (callee.name == "raise_exception" && values.size() == 1) {
            throw Error(concat("it refuses the messages: ", printed(values.front())));
        }
        if (callee.name == "range" && !values.empty()) {
            return rangeOf(values);
        }
        throw Error(concat("it calls \"", callee.name, "\", which is not implemented"));
    }

    Json rangeOf(const std::vector<Json>& bounds) {
        const int stride = bounds.size() > 2 ? bounds[2].get<int>() : 1;
        const int end = bounds[bounds.size() > 1 ? 1 : 0];
        Json numbers = Json::array();
        for (std::int64_t number = bounds.size() > 1 ? bounds[0].get<int>() : 0;
             stride > 0 ? number < end : number > end; number += stride) {
            spend(0);
            numbers.push_back(number);
        }
        return numbers;
    }

    std::string callMacro(const Statement& macro, std::span<const Expression> arguments,
                          const std::vector<Json>& values) {
        Json scope = Json::object();
        std::vector<std::string> names;
        for (const Expression& parameter : macro.expressions) {
            const bool hasDefault = !parameter.keyword.empty();
            scope[names.emplace_back(hasDefault ? parameter.keyword : parameter.name)] =
                hasDefault ? parameter.value : undefined();
        }
        for (std::size_t index = 0; index < std::min(values.size(), names.size()); ++index) {
            scope[arguments[index].keyword.empty() ? names[index] : arguments[index].keyword] = values[index];
        }
        scopes_.push_back(std::move(scope));
        std::string text = textOf(macro.bodies.front());
        scopes_.pop_back();
        return text;
    }

    std::vector<Json> scopes_;
    std::map<std::string, const Statement*> macros_;
    std::size_t steps_ = 0;
};

} // namespace

std::string render(const Template& statements, Json variables) {
    try {
        return Renderer(std::move(variables)).textOf(statements);
    } catch (const Json::exception& failure) {
        throw Error(concat("it uses a value in a way that is not implemented (", describe(failure), ")"));
    }
}

} // namespace statelens::jinja
