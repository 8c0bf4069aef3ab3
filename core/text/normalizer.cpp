#include "text/normalizer.h"

#include "text/character_map.h"
#include "text/text_search.h"

#include <nlohmann/json.hpp>

namespace statelens {

Normalizer::Normalizer(const nlohmann::json& description) {
    for (const TokenizerPart& part : TokenizerPart::stepsOf("normalizer", description, "normalizers")) {
        if (part.type() == "NFC") {
            part.allowOnly({});
            steps_.emplace_back([](std::string_view text, bool) { return toNfc(text); });
        } else if (part.type() == "Prepend") {
            part.allowOnly({"prepend"});
            steps_.emplace_back([prefix = part.text("prepend")](std::string_view text, bool continues) {
                return std::string(text.empty() || continues ? "" : prefix).append(text);
            });
        } else if (part.type() == "Replace") {
            part.allowOnly({"pattern", "content"});
            steps_.emplace_back([search = TextSearch(part), content = part.text("content")](
                                    std::string_view text, bool) { return search.replaceAll(text, content); });
        } else if (part.type() == "Precompiled") {
            part.allowOnly({"precompiled_charsmap"});
            steps_.emplace_back([map = CharacterMap::fromBase64(part.text("precompiled_charsmap"))](
                                    std::string_view text, bool) { return map.apply(text); });
        } else {
            part.refuse();
        }
        keepsStart_ = keepsStart_ && part.type() == "NFC";
    }
}

std::string Normalizer::apply(std::string_view text, bool continues) const {
    std::string result(text);
    for (const auto& step : steps_) {
        result = step(result, continues);
    }
    return result;
}

} // namespace statelens
