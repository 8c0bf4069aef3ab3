#include "text/sentencepiece_format.h"

#include "support/error.h"
#include "text/unicode.h"

#include <sentencepiece_processor.h>

#include <array>
#include <bit>

namespace statelens {
namespace {

enum WireType : std::uint8_t { Varint = 0, Fixed64 = 1, Bytes = 2, Fixed32 = 5 };

constexpr std::uint64_t tag(std::uint64_t field, WireType type) {
    return field << 3U | type;
}

// From sentencepiece_model.proto.
constexpr auto modelPiece = tag(1, Bytes);
constexpr auto modelNormalizer = tag(3, Bytes);
constexpr auto pieceText = tag(1, Bytes);
constexpr auto pieceScore = tag(2, Fixed32);
constexpr auto pieceKind = tag(3, Varint);
constexpr auto normalizerCharacterMap = tag(2, Bytes);
constexpr auto normalizerAddsPrefix = tag(3, Varint);
constexpr auto normalizerTrims = tag(4, Varint);
enum PieceKind : std::uint8_t { Normal = 1, Unknown = 2, Control = 3 };

std::string varint(std::uint64_t value) {
    std::string bytes;
    for (; value >= 0x80; value >>= 7U) {
        bytes += static_cast<char>(value | 0x80U);
    }
    return bytes += static_cast<char>(value);
}

std::string bytesField(std::uint64_t fieldTag, const std::string& content) {
    return varint(fieldTag) + varint(content.size()) + content;
}

std::uint64_t takeVarint(std::string_view& message) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !message.empty(); shift += 7) {
        const std::uint64_t byte = static_cast<unsigned char>(message.front());
        message.remove_prefix(1);
        value |= (byte & 0x7FU) << shift;
        if (byte < 0x80) {
            break;
        }
    }
    return value;
}

std::string_view findBytesField(std::string_view message, std::uint64_t wanted) {
    while (!message.empty()) {
        const std::uint64_t fieldTag = takeVarint(message);
        const std::uint64_t type = fieldTag & 7U;
        if (type == Varint) {
            takeVarint(message);
            continue;
        }
        const std::uint64_t length = type == Bytes ? takeVarint(message) : type == Fixed64 ? 8 : 4;
        const std::string_view content = message.substr(0, length);
        if (fieldTag == wanted) {
            return content;
        }
        message.remove_prefix(content.size());
    }
    return {};
}

} // namespace

UnigramVocabulary parseSentencePieceModel(std::string_view bytes) {
    sentencepiece::SentencePieceProcessor model;
    if (!model.LoadFromSerializedProto(bytes).ok()) {
        throw Error("is not a SentencePiece model, or is cut off");
    }
    UnigramVocabulary vocabulary{.unknown = model.unk_id()};
    for (int id = 0; id < model.GetPieceSize(); ++id) {
        vocabulary.pieces.push_back({validUtf8(model.IdToPiece(id)), model.GetScore(id)});
    }
    vocabulary.characterMap = findBytesField(findBytesField(bytes, modelNormalizer), normalizerCharacterMap);
    return vocabulary;
}

std::string serializeSentencePieceModel(const UnigramVocabulary& vocabulary) {
    std::string model;
    TokenId id = 0;
    for (const auto& [text, score] : vocabulary.pieces) {
        const bool special = score == 0 && text.starts_with('<') && text.ends_with('>');
        const PieceKind kind = id++ == vocabulary.unknown ? Unknown : special ? Control : Normal;
        const auto scoreBytes = std::bit_cast<std::array<char, 4>>(static_cast<float>(score));
        std::string piece = bytesField(pieceText, text) + varint(pieceKind) + varint(kind) + varint(pieceScore);
        model += bytesField(modelPiece, piece.append(scoreBytes.data(), scoreBytes.size()));
    }
    return model +
           bytesField(modelNormalizer, varint(normalizerAddsPrefix) + varint(0) + varint(normalizerTrims) + varint(0));
}

} // namespace statelens
