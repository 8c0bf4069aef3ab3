#include "helpers/test_support.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/numbers.h"
#include "support/random.h"
#include "support/text_file.h"

using namespace statelens;
using namespace statelens::testing;

class SupportTest : public QObject {
    Q_OBJECT

private slots:
    void randomStreamIsSplitMix64() {
        Random random(0);
        QCOMPARE(random.next(), 0xe220a8397b1dcdafULL);
        QCOMPARE(random.next(), 0x6e789e6aa1b965f4ULL);
    }

    void forksDifferAndLeaveTheirParent() {
        Random random(1);
        QVERIFY(random.fork("a").next() != random.fork("b").next());
        QCOMPARE(random.next(), Random(1).next());
    }

    void hashMatchesTheStandard() {
        QCOMPARE(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }

    void anAbandonedWriteLeavesTheOldFileAlone() {
        const ScratchFolder folder;
        const auto file = folder.write("file", "old");
        AtomicFile(file).write("new");
        QCOMPARE(readFile(file), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    }

    void linesKeepTheirNumbersWithEveryEnding() {
        const auto lines = nonBlankLines("a\r\n\r\nb\rc\n  \nd");
        QCOMPARE(lines.size(), 4);
        QCOMPARE(lines[1].text, "b");
        QCOMPARE(lines[3].number, 6);
    }

    void faultsNameTheirLine() {
        const ScratchFolder folder;
        VERIFY_CONTAINS(errorOf([&] { readTextFile(folder.write("latin", "one\ncaf\xe9\n")); }), "line 2");
        VERIFY_CONTAINS(errorOf([&] { readJsonFile(folder.write("json", "{\n\n,}")); }), "line 3");
        VERIFY_CONTAINS(errorOf([&] { readJsonFile(folder.write("deep", std::string(100'000, '['))); }), "nested");
    }

    void aNewerFormatIsRefused() {
        const ScratchFolder folder;
        const auto file = folder.write("file", "{\"version\": 2}");
        VERIFY_CONTAINS(errorOf([&] { readVersionedFile(file, 1, [](const Json&) {}); }), "newer release");
    }

    void numbersAreReadWholeOrNotAtAll() {
        QCOMPARE(parseReal("rate", " 1e-5 "), 1e-5);
        QCOMPARE(parseInteger("seed", "010"), 10);
        for (const char* text : {"", "1,5", "nan", "inf", "2x"}) {
            VERIFY_CONTAINS(errorOf([&] { parseReal("rate", text); }), "rate must be");
        }
        VERIFY_CONTAINS(errorOf([] { parseInteger("seed", "99999999999999999999"); }), "seed must be");
    }
};

QTEST_GUILESS_MAIN(SupportTest)
#include "support_test.moc"
