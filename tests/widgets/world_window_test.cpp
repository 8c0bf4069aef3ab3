#include "desk/desk.h"

#include <QGraphicsSimpleTextItem>
#include <QGraphicsView>
#include <QSpinBox>
#include <QTableWidget>

using namespace statelens;
using namespace statelens::testing;

namespace {

void reword(Desk& desk, const QString& name, const QString& words) {
    auto* table = desk.find<QTableWidget>("wording");
    table->item(table->findItems(name, Qt::MatchExactly).at(0)->row(), 2)->setText(words);
}

QStringList drawnWords(Desk& desk) {
    QStringList words;
    for (const QGraphicsView* view : desk.window.findChildren<QGraphicsView*>()) {
        for (const QGraphicsItem* item : view->isVisible() ? view->items() : QList<QGraphicsItem*>()) {
            if (const auto* text = qgraphicsitem_cast<const QGraphicsSimpleTextItem*>(item)) {
                words << text->text();
            }
        }
    }
    return words;
}

} // namespace

class WorldWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aDroppedDomainIsWordedTriedAndGeneratedFrom() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.drop(qEnvironmentVariable("STATELENS_FIXTURES").toStdString() + "/worlds/lamps/domain.pddl");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("sampleSentences").contains("l1 is in hall"), patience);
        reword(desk, "in", "the {1} stands in the {3}");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("worldProblem").contains("{1} to {2}"), patience);
        QVERIFY(!desk.find<QPushButton>("accept")->isEnabled());
        reword(desk, "in", "the {1} stands in the {2}");
        reword(desk, "walk", "go to the {2} | walk from the {1} to the {2}");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("sampleSentences").contains("the l1 stands in the hall"), patience);
        desk.type("triedSentence", "Go to the shed.");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("triedVerdict").startsWith("✓ coherent"), patience);
        desk.type("triedSentence", "go to the l1");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("triedVerdict").endsWith("l1 is no room"), patience);
        desk.find<QSpinBox>("worldCount")->setValue(20);
        desk.click("accept");
        QTRY_COMPARE_WITH_TIMEOUT(desk.rows("transcripts"), 20, patience);
        QTRY_VERIFY_WITH_TIMEOUT(drawnWords(desk).contains("l1") && drawnWords(desk).contains("wired"), patience);

        desk.trigger("Edit the world");
        QTRY_VERIFY_WITH_TIMEOUT(desk.text("sampleSentences").contains("the l1 stands in the hall"), patience);
        desk.click("openInWorld");
        desk.saveAs(folder.write("own.txt", "hall is here, the l9 stands in the hall.\nflip l9\n"));
        QTRY_VERIFY_WITH_TIMEOUT(drawnWords(desk).contains("l9"), patience);
        QVERIFY(desk.session().transcript()->steps.at(1).state(goldLayer) != nullptr);
    }

    void boxesAreDrawnWithTheirThings() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.trigger("Generate Boxes");
        QTRY_VERIFY_WITH_TIMEOUT(drawnWords(desk).contains("Box 6"), patience);
        desk.session().selectCell(0, "");
        const QString opening = QString::fromStdString(desk.session().transcript()->steps.front().text);
        QCOMPARE(drawnWords(desk).filter(QRegularExpression("^[a-z]+$")).size(), opening.count("the "));
    }
};

QTEST_MAIN(WorldWindowTest)
#include "world_window_test.moc"
