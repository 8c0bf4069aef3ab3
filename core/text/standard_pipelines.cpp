#include "text/standard_pipelines.h"

#include "support/error.h"
#include "text/metaspace.h"

namespace statelens {
namespace {

using nlohmann::json;

constexpr const char* t5SpaceMark = "\u2581";

TokenId idInVocabulary(const SubwordModel& model, const std::string& name) {
    if (const auto id = model.find(name)) {
        return *id;
    }
    throw Error(concat("the special token '", name, "' is not in the vocabulary"));
}

json templateWith(const SubwordModel& model, const std::string& name, bool comesFirst) {
    const auto item = [](const char* kind, const std::string& id) {
        return json{{kind, {{"id", id}, {"type_id", 0}}}};
    };
    const auto framed = [&](const char* text) {
        json items = json::array({item("Sequence", text)});
        items.insert(comesFirst ? items.begin() : items.end(), item("SpecialToken", name));
        return items;
    };
    json pair = framed("A");
    for (const json& second : framed("B")) {
        pair.push_back(second);
    }
    const json token = {
        {"id", name}, {"ids", json::array({idInVocabulary(model, name)})}, {"tokens", json::array({name})}};
    return {
        {"type", "TemplateProcessing"}, {"single", framed("A")}, {"pair", pair}, {"special_tokens", {{name, token}}}};
}

} // namespace

TokenizerPipeline byteLevelPipeline(bool addPrefixSpace) {
    const json byteLevel = {{"type", "ByteLevel"}, {"add_prefix_space", addPrefixSpace}, {"trim_offsets", true}};
    return {.preTokenizer = byteLevel, .decoder = byteLevel};
}

TokenizerPipeline t5Pipeline(const std::string& rulesInBase64) {
    TokenizerPipeline pipeline;
    if (!rulesInBase64.empty()) {
        pipeline.normalizer = {{"type", "Precompiled"}, {"precompiled_charsmap", rulesInBase64}};
    }
    const json metaspace = {
        {"type", "Metaspace"}, {"replacement", t5SpaceMark}, {"prepend_scheme", "always"}, {"split", true}};
    pipeline.preTokenizer = {{"type", "Sequence"},
                             {"pretokenizers", json::array({{{"type", "WhitespaceSplit"}}, metaspace})}};
    pipeline.decoder = metaspace;
    return pipeline;
}

std::string t5RulesOf(const TokenizerPipeline& pipeline) {
    for (const auto& part : TokenizerPart::stepsOf("unigram pre-tokenizer", pipeline.preTokenizer, "pretokenizers")) {
        if (part.type() == "Metaspace") {
            const Metaspace options(part);
            if (options.mark != t5SpaceMark) {
                part.refuseOption("replacement");
            }
            if (options.prepend == Metaspace::Prepend::Never) {
                part.refuseOption(part["prepend_scheme"].is_null() ? "add_prefix_space" : "prepend_scheme");
            }
        } else if (part.type() != "WhitespaceSplit") {
            part.refuse();
        }
    }
    std::string rules;
    for (const auto& part : TokenizerPart::stepsOf("unigram normalizer", pipeline.normalizer, "normalizers")) {
        const bool joinsSpaces = part.type() == "Replace" && part["pattern"] == json{{"Regex", " {2,}"}};
        if (part.type() == "Precompiled") {
            rules = part["precompiled_charsmap"].is_null() ? "" : part.text("precompiled_charsmap");
        } else if (part.type() != "Strip" && !joinsSpaces) {
            part.refuse();
        }
    }
    return rules;
}

json tokensAroundText(const SubwordModel& model, const SpecialNames& names, bool addPrefixSpace) {
    return {{"type", "RobertaProcessing"},
            {"cls", json::array({names.begin, idInVocabulary(model, names.begin)})},
            {"sep", json::array({names.end, idInVocabulary(model, names.end)})},
            {"trim_offsets", true},
            {"add_prefix_space", addPrefixSpace}};
}

json tokenBeforeText(const SubwordModel& model, const std::string& name) {
    return templateWith(model, name, true);
}

json tokenAfterText(const SubwordModel& model, const std::string& name) {
    return templateWith(model, name, false);
}

} // namespace statelens
