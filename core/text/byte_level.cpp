#include "text/byte_level.h"

#include "support/strings.h"
#include "text/subword_model.h"

#include <array>

namespace statelens {
namespace {

/// Printable Latin-1 bytes stand for themselves; the others take the characters from U+0100 on.
std::array<std::string, 256> makeBytePieces() {
    std::array<std::string, 256> pieces;
    unsigned spare = 0x100;
    for (unsigned byte = 0; byte < pieces.size(); ++byte) {
        const bool printable = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        const unsigned code = printable ? byte : spare++;
        pieces[byte] =
            code < 0x80 ? std::string{static_cast<char>(code)}
                        : std::string{static_cast<char>(0xC0U | code >> 6U), static_cast<char>(0x80U | (code & 63U))};
    }
    return pieces;
}

StringMap<char> makeBytesByPiece() {
    StringMap<char> bytes;
    for (unsigned byte = 0; byte < 256; ++byte) {
        bytes.emplace(bytePiece(byte), static_cast<char>(byte));
    }
    return bytes;
}

} // namespace

const std::string& bytePiece(unsigned char byte) {
    static const auto pieces = makeBytePieces();
    return pieces[byte];
}

std::string toBytePieces(std::string_view bytes) {
    std::string pieces;
    for (const unsigned char byte : bytes) {
        pieces += bytePiece(byte);
    }
    return pieces;
}

std::string fromBytePieces(std::string_view piece) {
    static const auto bytesByPiece = makeBytesByPiece();
    std::string bytes;
    for (std::string_view rest = piece; !rest.empty();) {
        const auto byte = bytesByPiece.find(firstCharacter(rest));
        if (byte == bytesByPiece.end()) {
            return std::string(piece);
        }
        bytes += byte->second;
        rest.remove_prefix(byte->first.size());
    }
    return bytes;
}

const Pattern& byteLevelWords() {
    const std::string_view space = whiteSpaceClass;
    static const Pattern word(concat(R"('(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\p{L}\p{N})", space, "]+|[", space,
                                     "]+(?![^", space, "])|[", space, "]+"));
    return word;
}

std::string withPrefixSpace(std::string_view text) {
    return std::string(text.empty() || text.starts_with(' ') ? "" : " ").append(text);
}

} // namespace statelens
