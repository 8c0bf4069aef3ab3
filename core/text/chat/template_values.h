#pragma once

#include "support/json.h"

#include <span>

/// What a template can do with its values, as Python would. Anything else is an Error that names it.
namespace statelens::jinja {

/// The value of a name that has none.
inline Json undefined() {
    return Json::value_t::discarded;
}

bool isTrue(const Json& value);
std::string printed(const Json& value);
Json memberOf(const Json& subject, const Json& key);
/// Each bound may be null.
Json sliceOf(const Json& subject, const Json& start, const Json& end, const Json& stride);
Json applyOperator(const std::string& sign, const Json& left, const Json& right);
bool passesTest(const std::string& test, const Json& value, std::span<const Json> arguments);
Json applyFilter(const std::string& filter, const Json& value, std::span<const Json> arguments);
Json callMethod(const std::string& method, const Json& subject, std::span<const Json> arguments);

} // namespace statelens::jinja
