#include "helpers/test_support.h"
#include "text/tokenizer.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

std::unique_ptr<Tokenizer> learned() {
    return learnTokenizer(std::vector<std::string>(20, "pour the first beaker into the last beaker"));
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

    void damagedFilesAreNamed() {
        const ScratchFolder folder;
        VERIFY_CONTAINS(errorOf([&] { loadTokenizer(folder.path()); }), "tokenizer");
        folder.write("tokenizer.json", "{\"model\": ");
        VERIFY_CONTAINS(errorOf([&] { loadTokenizer(folder.path()); }), "tokenizer.json");
    }
};

QTEST_GUILESS_MAIN(TokenizerTest)
#include "tokenizer_test.moc"
