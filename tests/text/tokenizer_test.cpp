#include "helpers/test_support.h"
#include "support/files.h"
#include "support/json.h"
#include "text/tokenizer.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

std::unique_ptr<Tokenizer> learned() {
    return learnTokenizer(std::vector<std::string>(20, "pour the first beaker into the last beaker"));
}

/// A tokenizer.json in the shape of Llama 2's, with a token that is added but not special.
Json llamaFile() {
    return Json::parse(R"({
        "added_tokens": [{"id": 1, "content": "<s>", "special": true}, {"id": 2, "content": "</s>", "special": true},
                         {"id": 10, "content": "<think>", "special": false, "normalized": false}],
        "normalizer": {"type": "Sequence", "normalizers": [
            {"type": "Prepend", "prepend": "▁"}, {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}]},
        "post_processor": {"type": "TemplateProcessing", "special_tokens": {"<s>": {"ids": [1]}},
                           "single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}]},
        "decoder": {"type": "Sequence", "decoders": [
            {"type": "Replace", "pattern": {"String": "▁"}, "content": " "}, {"type": "ByteFallback"},
            {"type": "Fuse"}, {"type": "Strip", "content": " ", "start": 1, "stop": 0}]},
        "model": {"type": "BPE", "unk_token": "<unk>", "fuse_unk": true, "byte_fallback": true,
                  "vocab": {"<unk>": 0, "<s>": 1, "</s>": 2, "<0xC3>": 3, "<0xA9>": 4, "▁": 5, "a": 6, "b": 7,
                            "▁a": 8, "ab": 9},
                  "merges": [["▁", "a"], "a b"]}})");
}

/// `changes` replace or extend the parts of llamaFile().
std::unique_ptr<Tokenizer> llama(const ScratchFolder& folder, const std::string& changes = "{}") {
    Json file = llamaFile();
    const Json changed = Json::parse(changes);
    for (const auto& [part, value] : changed.items()) {
        if (part == "model") {
            file[part].update(value);
        } else {
            file[part] = value;
        }
    }
    folder.write("tokenizer.json", file.dump());
    folder.write("config.json", R"({"model_type": "llama", "bos_token_id": 1, "eos_token_id": [2, 10]})");
    return loadTokenizer(folder.path());
}

std::string refusalOf(const std::string& changes) {
    return errorOf([&] { llama(ScratchFolder(), changes); });
}

std::string refusalOfPattern(const std::string& expression) {
    const Json split = {{"type", "Split"}, {"pattern", {{"Regex", expression}}}, {"behavior", "Isolated"}};
    return refusalOf(Json{{"pre_tokenizer", split}}.dump());
}

} // namespace

class TokenizerTest : public QObject {
    Q_OBJECT

private slots:
    void commonWordsAreSingleTokensWhereverTheyStand() {
        const TokenIds ids = learned()->encodePlain("beaker into beaker");
        QCOMPARE(ids.size(), 3);
        QCOMPARE(ids.front(), ids.back());
    }

    void unseenWordsSurvive() {
        const auto tokenizer = learned();
        const std::string text = "decant the café's 東京 flask </s>";
        QCOMPARE(trim(tokenizer->decode(tokenizer->encodePlain(text))), text);
    }

    void aSavedTokenizerKeepsItsIdsAndAddedTokens() {
        const ScratchFolder folder;
        const auto tokenizer = learned();
        const TokenId added = tokenizer->addSpecialToken("[START]");
        tokenizer->save(folder.path());
        const auto loaded = loadTokenizer(folder.path());
        QCOMPARE(loaded->encode("[START]pour it"), tokenizer->encode("[START]pour it"));
        QCOMPARE(loaded->encode("[START]").at(1), added);
        QCOMPARE(std::ranges::count(loaded->encodePlain("[START]"), added), 0);
    }

    void eachWayOfEncodingAddsWhatItShould() {
        const auto tokenizer = llama(ScratchFolder());
        QCOMPARE(tokenizer->leadingTokens(), TokenIds{1});
        QCOMPARE(tokenizer->encode("ab</s>"), (TokenIds{1, 8, 7, 2}));
        QCOMPARE(tokenizer->encodeBare("ab</s>"), (TokenIds{8, 7, 2}));
        QCOMPARE(tokenizer->encodePlain("ab</s><think>"), (TokenIds{8, 7, 0, 10}));
        QCOMPARE(tokenizer->encodeContinuation("ab a</s><think>"), (TokenIds{9, 8, 0, 10}));
    }

    void aContinuationGetsNoPrefix() {
        for (const char* scheme : {"first", "always"}) {
            const Json metaspace = {{"type", "Metaspace"}, {"replacement", "▁"}, {"prepend_scheme", scheme}};
            const auto tokenizer =
                llama(ScratchFolder(), Json{{"normalizer", nullptr}, {"pre_tokenizer", metaspace}}.dump());
            QCOMPARE(tokenizer->encodePlain("ab a"), (TokenIds{8, 7, 8}));
            QCOMPARE(tokenizer->encodeContinuation("ab a"), (TokenIds{9, 8}));
        }
        const auto tokenizer = learned();
        QCOMPARE(tokenizer->encodeContinuation(" beaker"), tokenizer->encodePlain("beaker"));
        QVERIFY(tokenizer->encodeContinuation("beaker") != tokenizer->encodePlain("beaker"));
    }

    void decodingJoinsBytesAndSkipsIdsWithoutAToken() {
        const auto tokenizer = llama(ScratchFolder());
        QCOMPARE(tokenizer->decode(tokenizer->encode("ab é a")), "ab é a");
        QCOMPARE(tokenizer->decode(TokenIds{-1, 8, 11, 500'000, 3, 10}), "a\uFFFD<think>");
    }

    void textThatIsNotSplitMayBeLong() {
        QCOMPARE(llama(ScratchFolder())->encodePlain(replaced(std::string(200'000, 'x'), "x", "ab")).size(), 200'001);
    }

    void namesOfSpecialTokensWinOverIds() {
        const ScratchFolder folder;
        const SpecialTokens byId = llama(folder)->specialTokens();
        QVERIFY(byId.begin == 1 && byId.end == 2 && !byId.padding && !byId.mask);
        folder.write("tokenizer_config.json",
                     R"({"bos_token": null, "eos_token": "<s>", "pad_token": {"content": "</s>"}})");
        const SpecialTokens byName = llama(folder)->specialTokens();
        QVERIFY(byName.begin == 1 && byName.end == 1 && byName.padding == 2);
    }

    void anOrdinaryPieceMayBeTheEndToken() {
        const ScratchFolder folder;
        llama(folder);
        folder.write("config.json", R"({"model_type": "llama", "eos_token_id": 7})");
        loadTokenizer(folder.path())->save(folder / "saved");
        const auto saved = loadTokenizer(folder / "saved");
        QCOMPARE(saved->specialTokens().end, 7);
        QCOMPARE(saved->encodeBare("bab"), (TokenIds{5, 7, 9}));

        folder.write("config.json", R"({"model_type": "llama", "eos_token_id": 70})");
        VERIFY_CONTAINS(errorOf([&] { loadTokenizer(folder.path()); }), "no end token");
    }

    void savingKeepsTheSettingsAndNeedsNoModelBesideIt() {
        const ScratchFolder folder;
        folder.write("tokenizer_config.json", R"({"tokenizer_class": "LlamaTokenizer", "chat_template": "{{ old }}"})");
        folder.write("chat_template.jinja", "{{ new }}");
        const auto tokenizer = llama(folder);
        QCOMPARE(tokenizer->addSpecialToken("[START]"), 11);
        tokenizer->save(folder / "adapter");

        const auto saved = loadTokenizer(folder / "adapter");
        QCOMPARE(saved->encode("[START]ab é<think>?"), tokenizer->encode("[START]ab é<think>?"));
        QVERIFY(saved->specialTokens().begin == 1 && saved->specialTokens().end == 2);
        QCOMPARE(saved->size(), 12);
        const Json config = readJsonFile(folder / "adapter/tokenizer_config.json");
        QVERIFY(config["chat_template"] == "{{ old }}" && config["tokenizer_class"] == "PreTrainedTokenizerFast");
        QCOMPARE(readFile(folder / "adapter/chat_template.jinja"), "{{ new }}");
    }

    void aLearnedTokenizerForADecoderAddsOnlyTheBeginToken() {
        const ScratchFolder folder;
        learnTokenizer({"pour it"}, {.isDecoderOnly = true})->save(folder.path());
        const auto tokenizer = loadTokenizer(folder.path());
        QCOMPARE(tokenizer->encode(""), TokenIds{0});
        QVERIFY(tokenizer->specialTokens().begin == 0 && tokenizer->specialTokens().end == 2);
    }

    void theFileCountsAndNotTheClass() {
        const ScratchFolder folder;
        learned()->save(folder.path());
        folder.write("config.json", R"({"model_type": "bart"})");
        folder.write("tokenizer_config.json", R"({"tokenizer_class": "TokenizersBackend"})");
        QCOMPARE(loadTokenizer(folder.path())->encode("pour it<mask>"), learned()->encode("pour it<mask>"));
    }

    void aVocabularyWithMergesServesGpt2ButNotQwen() {
        const ScratchFolder folder;
        folder.write("vocab.json", R"({"a": 0, "Ġ": 1, "Ġa": 2, "<|endoftext|>": 3})");
        folder.write("merges.txt", "#version: 0.2\nĠ a\n");
        folder.write("config.json", R"({"model_type": "gpt2"})");
        const auto tokenizer = loadTokenizer(folder.path());
        QCOMPARE(tokenizer->encode("a a<|endoftext|>"), (TokenIds{0, 2, 3}));
        QVERIFY(tokenizer->leadingTokens().empty() && tokenizer->specialTokens().begin == 3);
        QCOMPARE(tokenizer->size(), 4);

        folder.write("config.json", R"({"model_type": "qwen2"})");
        VERIFY_CONTAINS(errorOf([&] { loadTokenizer(folder.path()); }), "\"qwen2\" is not supported without");
    }

    void whatIsNotImplementedIsRefusedByName() {
        VERIFY_CONTAINS(refusalOf(R"({"model": {"vocab": {"a": 4e20}}})"), "where a whole number");
        VERIFY_CONTAINS(refusalOf(R"({"normalizer": {"type": "Sequence", "normalizers": [{"type": "NFKC"}]}})"),
                        "tokenizer.json: the normalizer NFKC");
        VERIFY_CONTAINS(refusalOf(R"({"normalizer": {"type": "NFC", "novel": 1}})"), "novel = 1");
        VERIFY_CONTAINS(refusalOf(R"({"pre_tokenizer": {"type": "Punctuation"}})"), "pre-tokenizer Punctuation");
        VERIFY_CONTAINS(refusalOf(R"({"post_processor": {"type": "BertProcessing"}})"), "BertProcessing");
        VERIFY_CONTAINS(refusalOf(R"({"decoder": {"type": "CTC"}})"), "decoder CTC");
        VERIFY_CONTAINS(refusalOf(R"({"model": {"type": "WordPiece"}})"), "model WordPiece");
        VERIFY_CONTAINS(refusalOf(R"({"model": {"dropout": 0.1}})"), "dropout");
        VERIFY_CONTAINS(refusalOf(R"({"model": {"end_of_word_suffix": "</w>"}})"), "end_of_word_suffix");
        VERIFY_CONTAINS(
            refusalOf(R"({"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"}})"),
            "prepend_scheme");
    }

    void patternsThatPcre2WouldReadOtherwiseAreRefused() {
        VERIFY_CONTAINS(refusalOfPattern(R"(\h+)"), R"('\h' is not supported)");
        VERIFY_CONTAINS(refusalOfPattern("^a"), "'^' is not supported");
        VERIFY_CONTAINS(refusalOfPattern("[a-z&&b]"), "'&&' is not supported");
        VERIFY_CONTAINS(refusalOfPattern("a{1,3}+"), "'{1,3}+' is not supported");
        VERIFY_CONTAINS(refusalOfPattern("a*"), "Split is not supported with pattern");
        VERIFY_CONTAINS(refusalOfPattern("(a"), "parenthesis");
    }

    void damagedFilesAreNamed() {
        const ScratchFolder folder;
        VERIFY_CONTAINS(errorOf([&] { loadTokenizer(folder.path()); }), "tokenizer");
        folder.write("tokenizer.json", "{\"model\": ");
        VERIFY_CONTAINS(errorOf([&] { loadTokenizer(folder.path()); }), "tokenizer.json");
    }
};

QTEST_GUILESS_MAIN(TokenizerTest)
#include "tokenizer_test.moc"
