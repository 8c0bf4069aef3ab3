#include "text/post_processor.h"

#include "support/error.h"
#include "text/tokenizer_part.h"

#include <nlohmann/json.hpp>

namespace statelens {
namespace {

TokenId framingId(const nlohmann::json& number, std::size_t vocabularySize) {
    const auto id = wholeNumberIn(number);
    if (id < 0 || static_cast<std::size_t>(id) >= vocabularySize) {
        throw Error(concat("the post-processor adds the id ", id, ", which is not in the vocabulary"));
    }
    return static_cast<TokenId>(id);
}

void readTemplate(const TokenizerPart& part, std::size_t vocabularySize, PostProcessor& result) {
    part.allowOnly({"single", "pair", "special_tokens"});
    int texts = 0;
    for (const nlohmann::json& item : part["single"]) {
        if (item.contains("Sequence")) {
            if (item["Sequence"].at("id") != "A") {
                part.refuseOption("single");
            }
            ++texts;
            continue;
        }
        const auto name = item.at("SpecialToken").at("id").get<std::string>();
        TokenIds& side = texts == 0 ? result.leading : result.trailing;
        for (const nlohmann::json& id : part["special_tokens"].at(name).at("ids")) {
            side.push_back(framingId(id, vocabularySize));
        }
    }
    if (texts != 1) {
        part.refuseOption("single");
    }
}

} // namespace

PostProcessor::PostProcessor(const nlohmann::json& description, std::size_t vocabularySize) {
    for (const TokenizerPart& part : TokenizerPart::stepsOf("post-processor", description, "processors")) {
        if (part.type() == "ByteLevel") {
            // It changes only the offsets of tokens.
            part.allowOnly({"add_prefix_space", "use_regex", "trim_offsets"});
        } else if (!leading.empty() || !trailing.empty()) {
            throw Error(concat("the post-processor ", part.type(), " is not supported after one that adds tokens"));
        } else if (part.type() == "RobertaProcessing") {
            part.allowOnly({"cls", "sep", "add_prefix_space", "trim_offsets"});
            leading = {framingId(part["cls"].at(1), vocabularySize)};
            trailing = {framingId(part["sep"].at(1), vocabularySize)};
        } else if (part.type() == "TemplateProcessing") {
            readTemplate(part, vocabularySize, *this);
        } else {
            part.refuse();
        }
    }
}

} // namespace statelens
