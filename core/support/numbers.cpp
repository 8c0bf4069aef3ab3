#include "support/numbers.h"

#include "support/error.h"

#include <charconv>
#include <cmath>

namespace statelens {
namespace {

template <typename Number>
Number parsed(std::string_view setting, std::string_view text, std::string_view kind) {
    const std::string_view digits = trim(text);
    Number value{};
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (failure != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) {
        throw UsageError(concat(setting, " must be ", kind, ", not \"", text, "\""));
    }
    return value;
}

} // namespace

std::int64_t parseInteger(std::string_view setting, std::string_view text) {
    return parsed<std::int64_t>(setting, text, "a whole number in plain digits");
}

double parseReal(std::string_view setting, std::string_view text) {
    return parsed<double>(setting, text, "a number such as 0.5 or 1e-5");
}

} // namespace statelens
