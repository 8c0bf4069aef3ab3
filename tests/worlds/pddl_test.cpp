#include "helpers/test_support.h"
#include "worlds/state_graph.h"

using namespace statelens;
using namespace statelens::testing;

class PddlTest : public QObject {
    Q_OBJECT

    /// The given text stands on line 2.
    static WorldFiles domainWith(const std::string& text, const std::string& wording = "") {
        return {{"d.pddl", "(define (domain d) (:types t) (:predicates (p ?x) (at ?x ?y)) (:functions (fuel ?x))\n" +
                               text + "\n(:action go :parameters (?x ?y) :effect (at ?x ?y)))"},
                {"w.json", wording}};
    }

private slots:
    void whatIsNotSupportedIsRefusedByNameAndLine_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        const auto row = [](const QString& text, const char* cause) { QTest::newRow(cause) << text << cause; };
        const QString action = "(:action a :parameters (?x) %1)";
        row(action.arg(":precondition (>= (fuel ?x) 1)"), R"(">=" of "fuel" is numeric)");
        row(action.arg(":precondition (= (fuel ?x) 1)"), R"("=" of "fuel" is numeric)");
        row(action.arg(":effect (increase (fuel ?x) 1)"), R"("increase" of "fuel" is numeric)");
        row(action.arg(":effect (p (fuel ?x))"), R"(the function "fuel")");
        row(action.arg(":effect (at end (p ?x))"), R"("at" is timed)");
        row(action.arg(":effect (oneof (p ?x))"), R"("oneof" is uncertain)");
        row("(:durative-action a)", R"(":durative-action" is timed)");
        row("(:derived (p ?x) (at ?x ?x))", R"(":derived" is derived)");
        row(action.arg(":effect (q ?x)"), R"(the predicate "q" is not declared)");
        row(action.arg(":effect (p ?y)"), "the variable ?y is not declared");
        row(action.arg(":effect (p ?x ?x)"), R"("p" takes 1 arguments, and has 2)");
        row("(:constants c - u)", R"(the type "u" is not declared)");
        row(QString(200, '('), "brackets are nested deeper than the limit of 100");
    }

    void whatIsNotSupportedIsRefusedByNameAndLine() {
        QFETCH(QString, text);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] { makeWorld(domainWith(text.toStdString())); }),
                        "d.pddl, line 2: " + cause.toStdString());
    }

    void aTimedLiteralInAProblemIsRefused() {
        WorldFiles files = domainWith("");
        files.problems = {{"p.pddl", "(define (problem p) (:objects a)\n(:init (at 10 (p a))))"}};
        VERIFY_CONTAINS(errorOf([&] { makeWorld(files); }), R"(p.pddl, line 2: "at" is timed)");
    }

    void aFaultyWordingNamesItsCause() {
        const auto faultIn = [](const char* wording) { return errorOf([&] { makeWorld(domainWith("", wording)); }); };
        VERIFY_CONTAINS(faultIn(R"({"actions": {"walk": ["walk"]}})"), R"(no "walk" among its actions, which are go)");
        VERIFY_CONTAINS(faultIn(R"({"actions": {"go": ["go {0}"]}})"), "they are {1} to {2}");
        VERIFY_CONTAINS(faultIn(R"({"action": {}})"), R"(and has "action")");
        VERIFY_CONTAINS(faultIn(R"({"objects": {"a": "Box", "b": "the box"}})"), "two objects are called");
    }

    void everyFactReadsBackAsItWasWorded() {
        const auto world =
            makeWorld(domainWith("", R"({"predicates": {"at": ["the {1} is at {2}"], "p": ["the {1} is at home"]}})"));
        const State facts =
            asSortedSet({{"cat", "at", "home"}, {"Cat is at", "at", "old; mill"}, {"dog", "p", "true"}});
        QCOMPARE(world->statePhrases({facts.back()}), std::vector<std::string>{"the dog is at home"});
        QCOMPARE(world->parseState(join(world->statePhrases(facts), "; ")).facts, facts);
    }

    void sentencesNeedNeitherSpacesNorAscii() {
        const auto world = makeWorld(domainWith("", R"({"actions": {"go": ["把{1}放到{2}上", "öffne {1} für {2}"]}})"));
        const Transcript transcript{.steps = {{"", {{goldLayer, State{{"杯子", "at", "桌子"}}}}}}};
        for (const char* sentence : {"把桌子放到杯子上。", "ÖFFNE 桌子 FÜR 杯子"}) {
            const Judgement judgement = world->simulator().judge(transcript, 0, sentence, Strictness::Strict);
            QCOMPARE(judgement.state, (State{{"杯子", "at", "桌子"}, {"桌子", "at", "杯子"}}));
        }
    }

    void theValidSentencesAreThoseThatTheJudgeAccepts() {
        const World& blocks = worldNamed("blocks");
        const Transcript transcript{.steps = {{"",
                                               {{goldLayer, State{{"a", "on", "b"},
                                                                  {"a", "free", "true"},
                                                                  {"b", "on-table", "true"},
                                                                  {"c", "on-table", "true"},
                                                                  {"c", "free", "true"}}}}}}};
        const std::vector<std::string> valid{"put the a on the c", "put the a on the table", "put the c on the a"};
        QCOMPARE(blocks.validSentences(transcript, 0), valid);
        const Judgement refused = blocks.simulator().judge(transcript, 0, "put the c on the b", Strictness::Strict);
        QCOMPARE(refused.reason, "it is not true that the b is free");
        QCOMPARE(refused.fault, "needs free");

        const StateGraph graph = stateGraphOf(blocks, *transcript.steps[0].state(goldLayer));
        QCOMPARE(std::pair(graph.objects.at(0).level, graph.objects.at(0).column),
                 std::pair(std::size_t{1}, graph.objects.at(1).column));
        QCOMPARE(graph.relations.at(0).label, "on");
    }
};

QTEST_GUILESS_MAIN(PddlTest)
#include "pddl_test.moc"
