#include "text/tokenizer_part.h"

#include "support/error.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace statelens {

using nlohmann::json;

TokenizerPart::TokenizerPart(std::string_view kind, const json& object, const std::string& untypedAs)
    : kind_(kind), type_(object.value("type", untypedAs)), object_(&object) {
    if (type_.empty()) {
        throw Error(concat("the ", kind_, " has no type"));
    }
}

std::vector<TokenizerPart> TokenizerPart::stepsOf(std::string_view kind, const json& object, const char* listKey) {
    if (object.is_null()) {
        return {};
    }
    const TokenizerPart part(kind, object);
    if (part.type() != "Sequence") {
        return {part};
    }
    part.allowOnly({listKey});
    std::vector<TokenizerPart> steps;
    for (const json& member : object.at(listKey)) {
        const auto inner = stepsOf(kind, member, listKey);
        steps.insert(steps.end(), inner.begin(), inner.end());
    }
    return steps;
}

const json& TokenizerPart::operator[](const char* option) const {
    static const json absent;
    const auto found = object_->find(option);
    return found == object_->end() ? absent : *found;
}

bool TokenizerPart::flag(const char* option, bool fallback) const {
    const json& value = (*this)[option];
    return value.is_null() ? fallback : value.get<bool>();
}

std::string TokenizerPart::text(const char* option) const {
    return object_->at(option).get<std::string>();
}

void TokenizerPart::allowOnly(std::initializer_list<std::string_view> options) const {
    for (const auto& [option, value] : object_->get_ref<const json::object_t&>()) {
        if (option != "type" && !value.is_null() && std::ranges::count(options, option) == 0) {
            refuseOption(option.c_str());
        }
    }
}

void TokenizerPart::refuse() const {
    throw Error(concat("the ", kind_, " ", type_, " is not supported"));
}

void TokenizerPart::refuseOption(const char* option) const {
    const std::string value = validUtf8((*this)[option].dump().substr(0, 80));
    throw Error(concat("the ", kind_, " ", type_, " is not supported with ", option, " = ", value));
}

std::int32_t wholeNumberIn(const nlohmann::json& number) {
    using Limits = std::numeric_limits<std::int32_t>;
    if (!number.is_number() || number < Limits::min() || number > Limits::max() ||
        number != number.get<std::int32_t>()) {
        throw Error(concat(number.dump().substr(0, 60), " stands where a whole number of at most ten digits belongs"));
    }
    return number.get<std::int32_t>();
}

} // namespace statelens
