#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace statelens {

/// The "normalizer" of tokenizer.json, which rewrites the text before it is split.
class Normalizer {
public:
    explicit Normalizer(const nlohmann::json& description);

    /// Nothing is put in front of text that continues earlier text.
    std::string apply(std::string_view text, bool continues = false) const;
    /// Whether the result always starts with what the text's first character became.
    bool keepsStart() const { return keepsStart_; }

private:
    std::vector<std::function<std::string(std::string_view text, bool continues)>> steps_;
    bool keepsStart_ = true;
};

} // namespace statelens
