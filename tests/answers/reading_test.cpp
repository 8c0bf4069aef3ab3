#include "answers/matching.h"
#include "answers/served/server.h"
#include "answers/written_state.h"
#include "helpers/test_support.h"

using namespace statelens;

class ReadingTest : public QObject {
    Q_OBJECT

    static State looselyRead(const std::string& text, const State& gold) {
        StateAnswer answer{.written = readAnswer(worldNamed("generic"), text, Matching::Loose).parsed};
        const Transcript transcript{.steps = {{"A step.", {{goldLayer, gold}}}}};
        Respelling(transcript, goldLayer).apply(answer, 0);
        return answer.written.unparsablePhrases == 0 ? answer.written.facts : State();
    }

private slots:
    void looseFormsIgnoreCaseArticlesSpacingAndFinalPunctuation() {
        QCOMPARE(looseForm(" The  Red Box."), looseForm("red box"));
        QCOMPARE(looseForm("STRASSE"), looseForm("Straße"));
        QVERIFY(looseForm("box a") != looseForm("box"));
        QVERIFY(looseForm("?") != looseForm("!"));
    }

    void chatModelsWordTheSameFactsInManyWays_data() {
        QTest::addColumn<QString>("text");
        for (const char* text : {"the room of cat is hall; the room of dog is yard",
                                 "The room of the cat is the hall. The room of the dog is the yard.",
                                 "the room of cat is hall, the room of dog is yard",
                                 "the room of cat is hall, and the room of dog is yard",
                                 "the room of cat is hall; and the room of dog is yard",
                                 R"("the room of cat is hall"; "the room of dog is yard".)",
                                 R"("the room of cat is hall; the room of dog is yard")",
                                 "**Facts:**\n1. The room of cat is **hall**\n2. Room of dog is `yard`\n",
                                 "Facts: the room of dog is yard\n- the room of Cat is HALL"}) {
            QTest::newRow(text) << text;
        }
    }

    void chatModelsWordTheSameFactsInManyWays() {
        QFETCH(QString, text);
        const State gold{{"cat", "room", "hall"}, {"dog", "room", "yard"}};
        QCOMPARE(looselyRead(text.toStdString(), gold), gold);
    }

    void aValueIsNotPartedUnlessAFactFollows() {
        const State gold{{"box", "contents", "the key, the map and the cup"}};
        QCOMPARE(looselyRead("the contents of box is the key, the map and the cup", gold), gold);
    }

    void anAttributeMayHoldOf() {
        const State gold{{"dog", "number of legs", "4"}};
        QCOMPARE(looselyRead("The number of legs of the dog is 4.", gold), gold);
        QCOMPARE(looselyRead(R"("dog" has "number of legs" as "4")", gold), gold);
        QCOMPARE(looselyRead("the number of legs of dog is 3", gold), (State{{"dog", "number of legs", "3"}}));
    }

    void aBlankSaysNothingAndNoneSaysThatNoFactHolds() {
        QCOMPARE(readAnswer(worldNamed("generic"), " ", Matching::Loose).parsed.unparsablePhrases, 1);
        QCOMPARE(readAnswer(worldNamed("generic"), "None.", Matching::Loose).parsed.unparsablePhrases, 0);
    }

    void openAisKeyGoesToNoStrangersServerUnasked() {
        qunsetenv("STATELENS_API_KEY");
        qunsetenv("OPENAI_BASE_URL");
        qputenv("OPENAI_API_KEY", "secret");
        TrainingSettings settings{.model = "https://api.openai.com/v1"};
        QCOMPARE(keyVariableInUse(settings), "OPENAI_API_KEY");
        settings.model = "https://api.openai.com.example/v1";
        QCOMPARE(keyVariableInUse(settings), "");
        settings.keyVariable = "OPENAI_API_KEY";
        QCOMPARE(keyVariableInUse(settings), "OPENAI_API_KEY");
    }
};

QTEST_GUILESS_MAIN(ReadingTest)
#include "reading_test.moc"
