#include "text/unicode.h"

#include "support/error.h"

#include <nlohmann/json.hpp>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>

namespace statelens {
namespace {

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

[[noreturn]] void throwPatternError(int code) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(code, message.data(), message.size());
    throw Error(concat("cannot split the text: ", reinterpret_cast<const char*>(message.data())));
}

} // namespace

std::string validUtf8(std::string_view bytes) {
    if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) {
        return std::string(bytes);
    }
    using nlohmann::json;
    return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

std::string_view firstCharacter(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size() && continuesCharacter(text[length])) {
        ++length;
    }
    return text.substr(0, length);
}

std::string_view lastCharacter(std::string_view text) {
    std::size_t start = text.size();
    while (start > 0 && continuesCharacter(text[--start])) {
    }
    return text.substr(start);
}

Pattern::Pattern(const std::string& expression) {
    int failure = 0;
    PCRE2_SIZE position = 0;
    pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(),
                                     PCRE2_UTF | PCRE2_UCP, &failure, &position, nullptr);
    if (code == nullptr) {
        throwPatternError(failure);
    }
    code_.reset(code, &pcre2_code_free);
    // Where this fails, pcre2_match() interprets the pattern instead.
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
}

std::vector<std::string_view> Pattern::findAll(std::string_view text) const {
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(pcre2_match_data_create(1, nullptr),
                                                                                    &pcre2_match_data_free);
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(match.get());
    std::vector<std::string_view> matches;
    for (std::size_t start = 0; start < text.size(); start = bounds[1]) {
        const int result =
            pcre2_match(static_cast<const pcre2_code*>(code_.get()), reinterpret_cast<PCRE2_SPTR>(text.data()),
                        text.size(), start, PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, match.get(), nullptr);
        if (result == PCRE2_ERROR_NOMATCH) {
            break;
        }
        if (result < 0) {
            throwPatternError(result);
        }
        matches.push_back(text.substr(bounds[0], bounds[1] - bounds[0]));
    }
    return matches;
}

} // namespace statelens
