#include "formats/formats.h"
#include "helpers/small_game.h"
#include "helpers/test_support.h"
#include "worlds/textworld/floor_plan.h"
#include "worlds/world.h"

#include <set>

using namespace statelens;
using namespace statelens::testing;

namespace {

Transcript readPlaythrough() {
    const ScratchFolder folder;
    return readCorpus(folder.write("game", smallGame())).transcripts.at(0);
}

struct Case {
    std::size_t step;
    std::string sentence;
    Verdict strict;
    Verdict forgiving;
    std::string reason; ///< part of the strict one
};

} // namespace

class TextWorldTest : public QObject {
    Q_OBJECT

    const Transcript game_ = readPlaythrough();
    const World& world_ = worldNamed("textworld");

    std::string wordsAt(std::size_t step, const std::string& layer) const {
        return join(world_.statePhrases(*game_.steps.at(step).states.at(layer)), "; ");
    }

    void check(const std::vector<Case>& cases) const {
        for (const Case& one : cases) {
            const Judgement strict = world_.simulator().judge(game_, one.step, one.sentence, Strictness::Strict);
            const Judgement forgiving = world_.simulator().judge(game_, one.step, one.sentence, Strictness::Forgiving);
            QVERIFY2(strict.verdict == one.strict && forgiving.verdict == one.forgiving &&
                         contains(strict.reason, one.reason),
                     concat(one.sentence, ": ", strict.reason, " / ", forgiving.reason).c_str());
        }
    }

private slots:
    void aRenamedPlayIsStillOneThatTheGameAllows() {
        std::set<std::string> openings;
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            Random random(seed);
            const Transcript other = world_.augmenter().vary(game_, random);
            openings.insert(other.steps[0].text);
            for (std::size_t step = 0; step + 2 < other.steps.size(); step += 2) {
                const Judgement judged =
                    world_.simulator().judge(other, step, other.steps[step + 1].text, Strictness::Strict);
                QVERIFY2(judged.verdict == Verdict::Coherent, judged.reason.c_str());
                QVERIFY(judged.state == *other.steps[step + 2].state("full"));
            }
            const State here = factsAbout(*other.steps[0].state("current"), "player");
            VERIFY_CONTAINS(asciiLower(other.steps[0].text), "-= " + here.at(0).value + " =-");
        }
        // Three rooms can be the first. The old chest is the only container that takes "an".
        QCOMPARE(openings.size(), 3);
    }

    void aLineOfSeveralCommandsIsPlayedInTurn() {
        const auto judged = [&](const char* line) {
            return world_.simulator().judge(game_, 0, line, Strictness::Strict);
        };
        QCOMPARE(judged("> Open chest. Take brass key, then drop it").action,
                 "> open old chest. take brass key from old chest. drop brass key");
        QCOMPARE(judged("> open chest and take brass key").state.value(), *game_.steps[6].state("full"));
        QCOMPARE(judged("> open chest, take brass key then put iron key and brass key in chest").verdict,
                 Verdict::Coherent);
        QCOMPARE(judged("> n. s. wait").state.value(), *game_.steps[0].state("full"));
        VERIFY_CONTAINS(judged("> n then open chest").reason, "the player is in the cookhouse");
        QCOMPARE(judged("> n. dance").verdict, Verdict::Unreadable);
        QCOMPARE(judged("> take all").verdict, Verdict::Unreadable);

        Transcript played = game_;
        played.steps[1].text = "> open chest. take pear. n";
        world_.simulator().replay(played, 1);
        QCOMPARE(*played.steps[2].state("full"), *game_.steps[4].state("full"));
    }

    void beliefsHoldOnlyWhatTheTextHasShown() {
        QCOMPARE(wordsAt(0, "belief"),
                 "The player is in garage; The old chest is in garage; The old chest is closed; "
                 "The garage has an exit to the east through the hatch; The garage has an exit to the north");
        VERIFY_CONTAINS(wordsAt(2, "belief"), "The player carries the iron key");
        QCOMPARE(wordsAt(3, "full"), wordsAt(2, "full"));
        VERIFY_CONTAINS(wordsAt(4, "belief"), "The brass key is in the old chest");
        VERIFY_CONTAINS(wordsAt(8, "belief"), "The old chest is open");
        QCOMPARE(wordsAt(8, "current"),
                 "The player is in cookhouse; The player carries the brass key; The player carries the iron key; "
                 "The pear is on the table; The safe is in cookhouse; The safe is locked; The table is in cookhouse; "
                 "The cookhouse has an exit to the south; The cookhouse is mapped north of garage; "
                 "The garage is mapped south of cookhouse");
        VERIFY_CONTAINS(wordsAt(12, "belief"), "The matching key of the safe is the iron key");
        QVERIFY(!contains(wordsAt(14, "belief"), "vault") && !contains(wordsAt(14, "belief"), "of the hatch"));
        QCOMPARE(world_.parseState(wordsAt(0, "full")).facts, *game_.steps[0].states.at("full"));
    }

    void commandsAreJudgedAsPlayersTypeThem() {
        using enum Verdict;
        check({{0, "> x chest", Coherent, Coherent, "examine old chest"},
               {0, "N", Coherent, Coherent, "go north"},
               {4, "Pick up the brass key.", Coherent, Coherent, "take brass key from old chest"},
               {4, "take key", Coherent, Coherent, "take brass key from old chest"},
               {4, "close it", Coherent, Coherent, "close old chest"},
               {6, "unlock hatch", Coherent, Coherent, "unlock hatch with brass key"},
               {6, "put brass in chest", Coherent, Coherent, "insert brass key into old chest"},
               {0, "take brass key", Incoherent, Incoherent, "is in the old chest, which is not open"},
               {8, "open chest", Incoherent, Incoherent,
                "the old chest is in the garage, and the player is in the cookhouse"},
               {0, "go east", Incoherent, Incoherent, "the hatch to the east is not open"},
               {0, "w", Incoherent, Incoherent, "no exit to the west"},
               {0, "open dragon", Incoherent, Incoherent, "nothing in this game"},
               {8, "eat pear", Incoherent, Incoherent, "does not carry it"},
               {8, "open safe", Incoherent, Incoherent, "is locked"},
               {12, "lock safe with brass key", Incoherent, Incoherent, "does not fit"},
               {0, "open hatch", Incoherent, Coherent, "is locked"},
               {2, "unlock hatch with iron key", Incoherent, Coherent, "does not fit"},
               {8, "take table", Incoherent, Coherent, "fixed in place"},
               {0, "chest the with open", Unreadable, Unreadable, ""}});
    }

    void responsesAreForgivenWhatThePlayerCouldNotKnow() {
        using enum Verdict;
        check({{5, "you take the brass key from  the old chest.", Coherent, Coherent, ""},
               {5, "You take the pear.", Incoherent, Incoherent, "the game responds"},
               {3, "You open the old chest.", Incoherent, Coherent, ""},
               {7, "-= Attic =- Dust.", Incoherent, Coherent, ""},
               {7, "-= Garage =- You see an old chest.", Incoherent, Incoherent, ""},
               {9, "You are carrying: an iron key and a brass key.", Incoherent, Coherent, ""},
               {9, "You are carrying: an iron key.", Incoherent, Incoherent, ""},
               {13, "-= Garage =- A hatch, and an old chest.", Incoherent, Coherent, ""},
               {13, "-= Garage =- A hatch, an old chest and a safe.", Incoherent, Incoherent, ""},
               {1, "> look", Incoherent, Incoherent, "yet to respond"}});
    }

    void distractorsAreImpossibleEvenWhenForgiving() {
        const auto distractors = world_.simulator().invalidSentences(game_, 8);
        QVERIFY(std::ranges::count(distractors, "> close old chest") == 1);
        for (const std::string& sentence : distractors) {
            QCOMPARE(world_.simulator().judge(game_, 8, sentence, Strictness::Forgiving).verdict, Verdict::Incoherent);
        }
    }

    void theFloorPlanFollowsTheCompass() {
        const auto rooms = textworld::floorPlanOf(*game_.steps[0].states.at("full"));
        QCOMPARE(rooms.size(), 3);
        QCOMPARE(std::tuple(rooms[0].name, rooms[0].column, rooms[0].row), std::tuple("cookhouse", 0, 0));
        QCOMPARE(std::tuple(rooms[2].name, rooms[2].column, rooms[2].row), std::tuple("vault", 1, 1));
        QCOMPARE(std::tuple(rooms[1].items.at(1).name, rooms[1].items[1].depth), std::tuple("brass key", 1));
        QCOMPARE(rooms[1].exits.at(1).condition, "locked");
        QCOMPARE(textworld::floorPlanOf({{"a", "in", "a"}, {"b", "north of", "b"}}).size(), 2);
    }
};

QTEST_GUILESS_MAIN(TextWorldTest)
#include "textworld_test.moc"
