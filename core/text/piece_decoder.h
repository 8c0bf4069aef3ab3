#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <string>
#include <vector>

namespace statelens {

/// The "decoder" of tokenizer.json, which turns the pieces of tokens back into text.
class PieceDecoder {
public:
    struct Piece {
        std::string text;
        bool isAdded = false; ///< An added token is plain text, even where the vocabulary spells bytes.
    };
    using Pieces = std::vector<Piece>;

    explicit PieceDecoder(const nlohmann::json& description);

    /// Valid UTF-8.
    std::string decode(Pieces pieces) const;

private:
    std::vector<std::function<void(Pieces&)>> steps_;
};

} // namespace statelens
