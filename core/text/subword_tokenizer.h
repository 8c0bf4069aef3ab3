#pragma once

#include "text/added_tokens.h"
#include "text/subword_model.h"
#include "text/tokenizer.h"

namespace statelens {

struct SpecialNames {
    std::string begin; ///< empty for T5
    std::string end = "</s>";
    std::string unknown = "<unk>";
    std::string padding = "<pad>";
    std::string mask;

    static SpecialNames ofBart() { return {.begin = "<s>", .mask = "<mask>"}; }
    static SpecialNames ofT5() { return {.mask = "<extra_id_0>"}; }
};

/// As in Transformers, an added token keeps its id in the model's vocabulary or takes the next free one, and named
/// tokens that are not among `added` follow them.
std::unique_ptr<Tokenizer> makeSubwordTokenizer(std::unique_ptr<SubwordModel> model, const SpecialNames& names,
                                                const std::vector<AddedToken>& added);

} // namespace statelens
