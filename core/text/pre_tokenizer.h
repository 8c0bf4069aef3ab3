#pragma once

#include "text/tokenizer_part.h"

#include <functional>

namespace statelens {

/// The "pre_tokenizer" of tokenizer.json, which cuts the text into the words that the model encodes one by one.
class PreTokenizer {
public:
    /// Where a word stands, which decides whether a space is put before it.
    enum class Place { Start, StartOfContinuation, Later };

    struct Word {
        std::string text;
        Place place;
    };
    using Step = std::function<void(const Word& word, std::vector<Word>& result)>;

    explicit PreTokenizer(const nlohmann::json& description);

    /// No word is empty.
    std::vector<Word> split(std::string_view text, Place place) const;
    /// Whether a ByteLevel puts a space before the text. Its decoder does not take that space away.
    bool addsPrefixSpace() const { return addsPrefixSpace_; }
    /// Whether a Metaspace puts its mark before the first word alone.
    bool marksOnlyTheStart() const { return marksOnlyTheStart_; }

private:
    void addByteLevel(const TokenizerPart& part);
    void addMetaspace(const TokenizerPart& part);

    std::vector<Step> steps_;
    bool addsPrefixSpace_ = false;
    bool marksOnlyTheStart_ = false;
};

} // namespace statelens
