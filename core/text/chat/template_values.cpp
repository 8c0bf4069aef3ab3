#include "text/chat/template_values.h"

#include <algorithm>
#include <map>

namespace statelens::jinja {
namespace {

[[noreturn]] void refuseUse(const char* kind, const std::string& name) {
    throw Error(concat("it uses the ", kind, " \"", name, "\" in a way that is not implemented"));
}

bool holdsItem(const Json& whole, const Json& part) {
    if (whole.is_string()) {
        return contains(whole.get<std::string>(), part.get<std::string>());
    }
    if (whole.is_object()) {
        return part.is_string() && whole.contains(part.get<std::string>());
    }
    return whole.is_array() && std::find(whole.begin(), whole.end(), part) != whole.end();
}

Json calculate(const std::string& sign, std::int64_t left, std::int64_t right) {
    // Templates count messages, so nothing is lost by a bound that rules out overflow.
    constexpr std::int64_t largest = 1'000'000'000;
    if (std::abs(left) > largest || std::abs(right) > largest || (sign == "%" && right <= 0)) {
        refuseUse("operator", sign);
    }
    if (sign == "%") {
        return (left % right + right) % right;
    }
    const std::map<std::string, Json> results{{"+", left + right},  {"-", left - right},   {"*", left * right},
                                              {"<", left < right},  {"<=", left <= right}, {">", left > right},
                                              {">=", left >= right}};
    return results.at(sign);
}

std::string stripped(std::string text, const std::string& method, std::span<const Json> arguments) {
    const std::string letters = arguments.empty() ? " \t\n\r\f\v" : arguments.front().get<std::string>();
    if (method != "lstrip") {
        text.erase(text.find_last_not_of(letters) + 1);
    }
    return method == "rstrip" ? text : text.erase(0, text.find_first_not_of(letters));
}

/// selectattr and rejectattr.
Json selected(const Json& items, std::span<const Json> arguments, bool keepsPassing) {
    Json kept = Json::array();
    for (const Json& item : items) {
        const Json member = memberOf(item, arguments.front());
        if ((arguments.size() == 1 ? isTrue(member) : passesTest(arguments[1], member, arguments.subspan(2))) ==
            keepsPassing) {
            kept.push_back(item);
        }
    }
    return kept;
}

} // namespace

bool isTrue(const Json& value) {
    if (value.is_string()) {
        return !value.get_ref<const std::string&>().empty();
    }
    return !value.is_discarded() && !value.empty() && value != false && value != 0;
}

std::string printed(const Json& value) {
    if (value.is_structured()) {
        throw Error("it prints a list or a dictionary, which is not implemented");
    }
    if (value.is_boolean()) {
        return value == true ? "True" : "False";
    }
    return value.is_discarded() ? "" : value.is_null() ? "None" : plainText(value);
}

Json memberOf(const Json& subject, const Json& key) {
    if (subject.is_discarded()) {
        throw Error(concat("it asks for \"", printed(key), "\" of a value that is not given"));
    }
    if (subject.is_object() && holdsItem(subject, key)) {
        return subject.at(key.get<std::string>());
    }
    if (subject.is_string() && key.is_number()) {
        refuseUse("operator", "[]");
    }
    if (subject.is_array() && key.is_number_integer()) {
        const auto size = static_cast<std::int64_t>(subject.size());
        if (const std::int64_t index = key; index >= -size && index < size) {
            return subject[static_cast<std::size_t>(index < 0 ? index + size : index)];
        }
    }
    return undefined();
}

Json sliceOf(const Json& subject, const Json& start, const Json& end, const Json& stride) {
    const bool isReversal = stride == -1 && start.is_null() && end.is_null();
    if (!subject.is_array() || !(stride.is_null() || isReversal)) {
        refuseUse("operator", "[:]");
    }
    const auto size = static_cast<std::int64_t>(subject.size());
    const auto placeOf = [&](const Json& bound, std::int64_t otherwise) {
        const std::int64_t index = bound.is_null() ? otherwise : bound.get<std::int64_t>();
        return std::clamp<std::int64_t>(index < 0 ? index + size : index, 0, size);
    };
    Json items = Json::array();
    for (std::int64_t index = placeOf(start, 0); index < placeOf(end, size); ++index) {
        items.push_back(subject[static_cast<std::size_t>(isReversal ? size - 1 - index : index)]);
    }
    return items;
}

Json applyOperator(const std::string& sign, const Json& left, const Json& right) {
    if (sign == "==" || sign == "!=") {
        return (left == right) == (sign == "==");
    }
    if (sign == "in" || sign == "not in") {
        return holdsItem(right, left) == (sign == "in");
    }
    if (sign == "~" || (sign == "+" && left.is_string() && right.is_string())) {
        return printed(left) + printed(right);
    }
    if (sign == "+" && left.is_array() && right.is_array()) {
        Json both = left;
        both.insert(both.end(), right.begin(), right.end());
        return both;
    }
    if (!left.is_number_integer() || !right.is_number_integer()) {
        refuseUse("operator", sign);
    }
    return calculate(sign, left, right);
}

bool passesTest(const std::string& test, const Json& value, std::span<const Json> arguments) {
    if ((test == "equalto" || test == "eq") && arguments.size() == 1) {
        return value == arguments.front();
    }
    const bool hasItems = value.is_structured() || value.is_string() || value.is_discarded();
    const std::map<std::string, bool> results{{"defined", !value.is_discarded()},
                                              {"undefined", value.is_discarded()},
                                              {"none", value.is_null()},
                                              {"string", value.is_string()},
                                              {"mapping", value.is_object()},
                                              {"iterable", hasItems},
                                              {"sequence", hasItems},
                                              {"boolean", value.is_boolean()},
                                              {"true", value == true},
                                              {"false", value == false}};
    if (!results.contains(test)) {
        refuseUse("test", test);
    }
    return results.at(test);
}

Json applyFilter(const std::string& filter, const Json& value, std::span<const Json> arguments) {
    if (filter == "default" && !arguments.empty()) {
        const bool replacesFalse = arguments.size() > 1 && isTrue(arguments[1]);
        return value.is_discarded() || (replacesFalse && !isTrue(value)) ? arguments.front() : value;
    }
    if (filter == "trim" || filter == "replace") {
        return callMethod(filter == "trim" ? "strip" : filter, printed(value), arguments);
    }
    if (filter == "string" || filter == "safe") {
        return printed(value);
    }
    if (filter == "length" && value.is_string()) {
        // The bytes that continue a character are not counted.
        return std::ranges::count_if(printed(value), [](unsigned char byte) { return byte < 0x80 || byte >= 0xC0; });
    }
    if (filter == "length" && (value.is_structured() || value.is_discarded())) {
        return value.is_discarded() ? 0 : value.size();
    }
    if (value.is_array() && (filter == "list" || filter == "first" || filter == "last")) {
        return filter == "list" ? value : memberOf(value, filter == "first" ? 0 : -1);
    }
    if (value.is_array() && filter == "join") {
        return join(value.get<std::vector<std::string>>(), arguments.empty() ? "" : printed(arguments.front()));
    }
    if (value.is_array() && !arguments.empty() && (filter == "selectattr" || filter == "rejectattr")) {
        return selected(value, arguments, filter == "selectattr");
    }
    refuseUse("filter", filter);
}

Json callMethod(const std::string& method, const Json& subject, std::span<const Json> arguments) {
    if (subject.is_object() && method == "get" && !arguments.empty()) {
        const Json member = memberOf(subject, arguments.front());
        return !member.is_discarded() ? member : arguments.size() > 1 ? arguments[1] : Json();
    }
    if (!subject.is_string()) {
        refuseUse("method", method);
    }
    const std::string text = subject;
    if (method == "strip" || method == "lstrip" || method == "rstrip") {
        return stripped(text, method, arguments);
    }
    const std::string part = arguments.empty() ? "" : arguments.front().get<std::string>();
    if (arguments.size() == 1 && (method == "startswith" || method == "endswith")) {
        return method == "startswith" ? text.starts_with(part) : text.ends_with(part);
    }
    if (arguments.size() == 1 && method == "split" && !part.empty()) {
        return split(text, part);
    }
    if (arguments.size() == 2 && method == "replace" && !part.empty()) {
        return replaced(text, part, arguments[1].get<std::string>());
    }
    refuseUse("method", method);
}

} // namespace statelens::jinja
