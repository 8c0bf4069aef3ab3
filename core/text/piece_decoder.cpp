#include "text/piece_decoder.h"

#include "support/strings.h"
#include "text/bpe.h"
#include "text/byte_level.h"
#include "text/metaspace.h"
#include "text/text_search.h"

#include "text/tokenizer_part.h"
#include <nlohmann/json.hpp>

namespace statelens {
namespace {

void fusePieces(PieceDecoder::Pieces& pieces) {
    std::string text;
    for (const auto& piece : pieces) {
        text += piece.text;
    }
    pieces = {{std::move(text)}};
}

void separatePieces(PieceDecoder::Pieces& pieces) {
    for (std::size_t index = 1; index < pieces.size(); ++index) {
        pieces[index - 1].text += ' ';
    }
}

void decodeByteLevel(PieceDecoder::Pieces& pieces) {
    std::string bytes;
    for (const auto& piece : pieces) {
        bytes += piece.isAdded ? piece.text : fromBytePieces(piece.text);
    }
    pieces = {{validUtf8(bytes)}};
}

/// As in the tokenizers package, a run of bytes that is not UTF-8 as a whole becomes one U+FFFD for each byte.
void decodeFallbackBytes(PieceDecoder::Pieces& pieces) {
    PieceDecoder::Pieces result;
    std::string run;
    const auto endRun = [&] {
        if (validUtf8(run) != run) {
            result.insert(result.end(), run.size(), {"\uFFFD"});
        } else if (!run.empty()) {
            result.push_back({run});
        }
        run.clear();
    };
    for (auto& piece : pieces) {
        if (const auto byte = byteOfFallbackPiece(piece.text)) {
            run += static_cast<char>(*byte);
        } else {
            endRun();
            result.push_back(std::move(piece));
        }
    }
    endRun();
    pieces = std::move(result);
}

auto replacingStep(const TokenizerPart& part) {
    part.allowOnly({"pattern", "content"});
    return [search = TextSearch(part), content = part.text("content")](PieceDecoder::Pieces& pieces) {
        for (auto& piece : pieces) {
            piece.text = search.replaceAll(piece.text, content);
        }
    };
}

auto strippingStep(const TokenizerPart& part) {
    part.allowOnly({"content", "start", "stop"});
    const std::string content = part.text("content");
    if (content.empty() || firstCharacter(content) != content) {
        part.refuseOption("content");
    }
    const auto atStart = static_cast<std::size_t>(wholeNumberIn(part["start"]));
    const auto atEnd = static_cast<std::size_t>(wholeNumberIn(part["stop"]));
    return [content, atStart, atEnd](PieceDecoder::Pieces& pieces) {
        for (auto& piece : pieces) {
            std::string_view text = piece.text;
            for (std::size_t count = 0; count < atStart && text.starts_with(content); ++count) {
                text.remove_prefix(content.size());
            }
            for (std::size_t count = 0; count < atEnd && text.ends_with(content); ++count) {
                text.remove_suffix(content.size());
            }
            piece.text = std::string(text);
        }
    };
}

auto metaspaceStep(const TokenizerPart& part) {
    return [options = Metaspace(part)](PieceDecoder::Pieces& pieces) {
        bool dropsMarks = options.prepend != Metaspace::Prepend::Never;
        for (auto& piece : pieces) {
            piece.text = replaced(piece.text, options.mark, dropsMarks ? "" : " ");
            dropsMarks = false;
        }
    };
}

} // namespace

PieceDecoder::PieceDecoder(const nlohmann::json& description) {
    if (description.is_null()) {
        steps_.emplace_back(separatePieces);
    }
    for (const TokenizerPart& part : TokenizerPart::stepsOf("decoder", description, "decoders")) {
        if (part.type() == "ByteLevel") {
            // These options matter only to the pre-tokenizer of the same name.
            part.allowOnly({"add_prefix_space", "use_regex", "trim_offsets"});
            steps_.emplace_back(decodeByteLevel);
        } else if (part.type() == "ByteFallback") {
            part.allowOnly({});
            steps_.emplace_back(decodeFallbackBytes);
        } else if (part.type() == "Fuse") {
            part.allowOnly({});
            steps_.emplace_back(fusePieces);
        } else if (part.type() == "Replace") {
            steps_.emplace_back(replacingStep(part));
        } else if (part.type() == "Strip") {
            steps_.emplace_back(strippingStep(part));
        } else if (part.type() == "Metaspace") {
            steps_.emplace_back(metaspaceStep(part));
        } else {
            part.refuse();
        }
    }
}

std::string PieceDecoder::decode(Pieces pieces) const {
    for (const auto& step : steps_) {
        step(pieces);
    }
    fusePieces(pieces);
    return std::move(pieces.front().text);
}

} // namespace statelens
