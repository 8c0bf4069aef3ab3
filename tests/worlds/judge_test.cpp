#include "formats/formats.h"
#include "helpers/test_support.h"
#include "worlds/alchemy/beakers.h"
#include "worlds/alchemy/language/parser.h"
#include "worlds/world.h"

#include <fstream>

using namespace statelens;
using namespace statelens::testing;

namespace {

/// Judges what follows "pour the third beaker into the fourth", with the beakers at gg _ _ yr oooo g ppp.
Judgement judged(const std::string& sentence) {
    const ScratchFolder folder;
    const Corpus corpus =
        readCorpus(folder.write("file", "t\t1:gg 2:_ 3:r 4:y 5:oooo 6:g 7:ppp\tpour the third beaker into the "
                                        "fourth\t1:gg 2:_ 3:_ 4:yr 5:oooo 6:g 7:ppp"));
    return worldOf(corpus).simulator().judge(corpus.transcripts.front(), 1, sentence, Strictness::Forgiving);
}

std::string inLetters(const Judgement& judgement) {
    if (!judgement.state) {
        return judgement.reason;
    }
    std::vector<std::string> beakers;
    for (const Fact& fact : *judgement.state) {
        std::string& letters = beakers.emplace_back(fact.value == "empty" ? "_" : "");
        const alchemy::Beaker units = alchemy::beakerOf(fact)->units;
        for (const alchemy::Colour colour : units) {
            letters += nameOf(colour).front();
        }
    }
    return join(beakers, " ");
}

using Cases = std::vector<std::pair<std::string, std::string>>;

} // namespace

class JudgeTest : public QObject {
    Q_OBJECT

private slots:
    void readsInstructionsAsPeopleWriteThem() {
        const Cases cases{{"Throw out the first beaker.", "_ _ _ yr oooo g ppp"},
                          {"drain 1 unit from the 3rd beaker from the right", "gg _ _ yr ooo g ppp"},
                          {"empty the second to last beaker", "gg _ _ yr oooo _ ppp"},
                          {"dump the second green beaker", "gg _ _ yr oooo _ ppp"},
                          {"pour out half of the orange chemical", "gg _ _ yr oo g ppp"},
                          {"then remove 2/3 of the purple", "gg _ _ yr oooo g p"},
                          {"discard all but one unit of orange", "gg _ _ yr o g ppp"},
                          {"add the leftmost green to it", "_ _ _ yrgg oooo g ppp"},
                          {"do the same with the sixth beaker", "gg _ _ yrg oooo _ ppp"},
                          {"repeat for the first beaker", "_ _ _ yrgg oooo g ppp"},
                          {"mix", "gg _ _ bb oooo g ppp"},
                          {"the mixture suddenly turns totally brown", "gg _ _ bb oooo g ppp"},
                          {"remove one unit from the the purpel beaker", "gg _ _ yr oooo g pp"}};
        for (const auto& [sentence, expected] : cases) {
            QCOMPARE(QString::fromStdString(sentence + ": " + inLetters(judged(sentence))),
                     QString::fromStdString(concat(sentence, ": ", expected)));
        }
    }

    void saysWhyAnInstructionIsImpossible() {
        const Cases cases{{"drain the second beaker", "is empty"},
                          {"pour the third beaker into the first", "is empty"},
                          {"throw out the brown chemical", "no beaker holds brown"},
                          {"throw out the blue chemical", "no blue"},
                          {"drain the red from the first beaker", "does not hold red"},
                          {"drain three units from the first beaker", "2 units"},
                          {"pour the first beaker into the last", "overflow"},
                          {"pour the first beaker into the first beaker", "itself"},
                          {"drain the ninth beaker", "no beaker 9"}};
        for (const auto& [sentence, reason] : cases) {
            const Judgement judgement = judged(sentence);
            QVERIFY2(judgement.verdict == Verdict::Incoherent, sentence.c_str());
            VERIFY_CONTAINS(judgement.reason, reason);
        }
    }

    void aLongTranscriptIsJudgedByItsRecentSteps() {
        const ScratchFolder folder;
        const std::string rest = " 3:_ 4:_ 5:_ 6:_ 7:ppp";
        std::string line = "t\t1:g 2:_" + rest;
        for (int round = 0; round < 50; ++round) {
            line += concat("\tpour the first beaker into the second\t1:_ 2:g", rest,
                           "\tpour the second beaker into the first\t1:g 2:_", rest);
        }
        const Corpus corpus = readCorpus(
            folder.write("file", line + "\tdrain 1 unit from the last beaker\t1:g 2:_ 3:_ 4:_ 5:_ 6:_ 7:pp"));
        const auto after = [&](std::size_t step, const std::string& sentence) {
            return inLetters(
                worldOf(corpus).simulator().judge(corpus.transcripts.front(), step, sentence, Strictness::Forgiving));
        };
        QCOMPARE(after(100, "pour it into the third beaker"), "_ _ g _ _ _ ppp");
        QCOMPARE(after(101, "do it again"), "g _ _ _ _ _ p");
    }

    void wordSaladIsUnreadable() {
        for (const char* sentence :
             {"", "the the the", "pour the into of beaker unit", "pour the first beaker into the",
              "throw out the the the first beaker", "green beaker drain from two", "hello there",
              "do not drain the first beaker", "mix mix mix mix", "again now also"}) {
            QVERIFY2(judged(sentence).verdict == Verdict::Unreadable, sentence);
        }
    }

    void correctsTypingErrorsThatAreNotWords() {
        for (const char* sentence : {"drian the first beaker", "drain teh frist beakr", "por out the firsst beaker",
                                     "thorw outthe leftmost gren chemcal", "remove two unts frm the first beaker"}) {
            QVERIFY2(inLetters(judged(sentence)) == "_ _ _ yr oooo g ppp", sentence);
        }
    }

    void neverReadsOneWordAsAnother() {
        for (const char* sentence :
             {"it is raining", "train the first beaker", "drain the first baker", "poor the sixth beaker into it",
              "through out the first beaker", "throw our the first beaker", "drain on unit from the first beaker",
              "drain one unit form the first beaker", "drain tree units from the fifth beaker",
              "drain one unit from the thirst beaker", "drain one unit of the fellow chemical", "fix it"}) {
            QVERIFY2(judged(sentence).verdict == Verdict::Unreadable, sentence);
        }
    }

    void correctsNoWordOfADictionary() {
        std::ifstream dictionary("/usr/share/dict/american-english");
        if (!dictionary) {
            QSKIP("the package wamerican is not installed");
        }
        const alchemy::Parser parser;
        std::vector<std::string> corrected;
        for (std::string line; std::getline(dictionary, line);) {
            const std::string word = asciiLower(line.substr(0, line.find('\'')));
            if (!parser.lexicon().knows(word) && !parser.lexicon().words(word).front().lemma.empty()) {
                corrected.push_back(word);
            }
        }
        QVERIFY2(corrected.empty(), ("add to the lookalikes in spelling.cpp: " + join(corrected, " ")).c_str());
    }

    void aBareNumberIsAnAmount() {
        const Cases cases{{"drain one", "gg _ _ y oooo g ppp"},
                          {"drain 1", "gg _ _ y oooo g ppp"},
                          {"throw just one out", "gg _ _ y oooo g ppp"},
                          {"pour one into the first beaker", "ggr _ _ y oooo g ppp"},
                          {"drain two from the last beaker", "gg _ _ yr oooo g p"},
                          {"drain one of the purple", "gg _ _ yr oooo g pp"},
                          {"drain that one", "gg _ _ _ oooo g ppp"},
                          {"drain the purple one", "gg _ _ yr oooo g _"},
                          {"pour the sixth beaker into one", "ggg _ _ yr oooo _ ppp"}};
        for (const auto& [sentence, expected] : cases) {
            const Judgement judgement = judged(sentence);
            QVERIFY2(inLetters(judgement) == expected && !judgement.isAmbiguous, sentence.c_str());
        }
    }

    void flagsReadingsWithDifferentOutcomes() {
        for (const char* sentence :
             {"drain the remaining beaker", "drain the other one", "drain the green beaker", "drain a beaker",
              "drain two units of green", "pour it into the green beaker", "drain the beaker next to it",
              "drain the beaker with two units", "drain the middle green beaker", "drain the remaining unit",
              "drain some of the orange", "drain one of the green beakers", "drain one beaker", "drain one on the left",
              "pour one into six", "same for the green", "mix it and drain the green beaker"}) {
            const Judgement judgement = judged(sentence);
            QVERIFY2(judgement.verdict == Verdict::Coherent && judgement.isAmbiguous, sentence);
        }
    }

    void doesNotFlagPlainSentences() {
        for (const char* sentence :
             {"drain it", "mix", "drain the rest", "drain the purple beaker", "drain the second green beaker",
              "drain the largest beaker", "drain the beaker to the right of it", "drain the one on the left",
              "pour the first green beaker into the other green beaker",
              "drain the green beaker and drain the other green beaker"}) {
            const Judgement judgement = judged(sentence);
            QVERIFY2(judgement.verdict == Verdict::Coherent && !judgement.isAmbiguous, sentence);
        }
    }

    void doesNotFlagGeneratedSentences() {
        const World& world = worldNamed("alchemy");
        for (const Transcript& transcript : generateTranscripts(world, 200, 1)) {
            for (std::size_t step = 1; step < transcript.steps.size(); ++step) {
                const std::string& text = transcript.steps[step].text;
                QVERIFY2(!world.simulator().judge(transcript, step - 1, text, Strictness::Forgiving).isAmbiguous,
                         text.c_str());
            }
        }
    }

    void shuffledSentencesAreAlmostNeverCoherent() {
        Random random(1);
        int coherent = 0;
        std::vector<std::string> words{"pour", "one", "unit", "of", "green", "from", "the", "first", "into", "last"};
        for (int round = 0; round < 300; ++round) {
            random.shuffle(words);
            coherent += judged(join(words, " ")).verdict == Verdict::Coherent ? 1 : 0;
        }
        QVERIFY(coherent <= 3);
    }

    void reproducesSconesRecordedStates() {
        if (publicData("scone").empty()) {
            QSKIP("STATELENS_PUBLIC_DATA is not set");
        }
        for (const char* file : {"scone/alchemy-train.tsv", "scone/alchemy-dev.tsv"}) {
            const Corpus corpus = readCorpus(publicData(file));
            double all = 0;
            double coherent = 0;
            double reproduced = 0;
            double ambiguous = 0;
            for (const Transcript& transcript : corpus.transcripts) {
                for (std::size_t step = 1; step < transcript.steps.size(); ++step, ++all) {
                    const Step& next = transcript.steps[step];
                    const auto judgement =
                        worldNamed("alchemy").simulator().judge(transcript, step - 1, next.text, Strictness::Forgiving);
                    coherent += judgement.verdict == Verdict::Coherent ? 1 : 0;
                    ambiguous += judgement.isAmbiguous ? 1 : 0;
                    reproduced += judgement.state == *next.states.at(goldLayer) ? 1 : 0;
                }
            }
            qInfo("%s: %.1f%% coherent, %.1f%% ambiguous, %.1f%% reproduced", file, 100 * coherent / all,
                  100 * ambiguous / all, 100 * reproduced / all);
            QVERIFY(coherent / all >= 0.96 && reproduced / all >= 0.91 && ambiguous / all <= 0.04);
        }
    }
};

QTEST_GUILESS_MAIN(JudgeTest)
#include "judge_test.moc"
