#pragma once

#include "worlds/alchemy/language/grammar.h"
#include "worlds/alchemy/language/instruction.h"
#include "worlds/alchemy/language/lexicon.h"

namespace statelens::alchemy {

/// Reads instructions as people write them.
class Parser {
public:
    Parser();

    Instruction parse(std::string_view sentence) const;
    const Lexicon& lexicon() const { return lexicon_; }

private:
    Grammar::Parse parseWords(const std::vector<Word>& words) const;
    std::vector<Clause> clausesAfterRepair(const std::vector<Word>& words, std::size_t stumble) const;

    Grammar grammar_;
    Lexicon lexicon_;
};

} // namespace statelens::alchemy
