#include "driver/window_driver.h"

#include <QGraphicsSimpleTextItem>
#include <QGraphicsView>
#include <QSpinBox>
#include <QTableWidget>

using namespace statelens;
using namespace statelens::testing;

namespace {

void reword(WindowDriver& driver, const QString& name, const QString& words) {
    auto* table = driver.find<QTableWidget>("wording");
    table->item(table->findItems(name, Qt::MatchExactly).at(0)->row(), 2)->setText(words);
}

QStringList drawnWords(WindowDriver& driver) {
    QStringList words;
    for (const QGraphicsView* view : driver.window.findChildren<QGraphicsView*>()) {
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
        WindowDriver driver(folder / "workspace");
        driver.drop(qEnvironmentVariable("STATELENS_FIXTURES").toStdString() + "/worlds/lamps/domain.pddl");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("sampleSentences").contains("l1 is in hall"), patience);
        reword(driver, "in", "the {1} stands in the {3}");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("worldProblem").contains("{1} to {2}"), patience);
        QVERIFY(!driver.find<QPushButton>("accept")->isEnabled());
        reword(driver, "in", "the {1} stands in the {2}");
        reword(driver, "walk", "go to the {2} | walk from the {1} to the {2}");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("sampleSentences").contains("the l1 stands in the hall"), patience);
        driver.type("triedSentence", "Go to the shed.");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("triedVerdict").startsWith("✓ coherent"), patience);
        driver.type("triedSentence", "go to the l1");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("triedVerdict").endsWith("l1 is no room"), patience);
        driver.find<QSpinBox>("worldCount")->setValue(20);
        driver.click("accept");
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 20, patience);
        QTRY_VERIFY_WITH_TIMEOUT(drawnWords(driver).contains("l1") && drawnWords(driver).contains("wired"), patience);

        driver.trigger("Edit the world");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("sampleSentences").contains("the l1 stands in the hall"), patience);
        driver.click("openInWorld");
        driver.saveAs(folder.write("own.txt", "hall is here, the l9 stands in the hall.\nflip l9\n"));
        QTRY_VERIFY_WITH_TIMEOUT(drawnWords(driver).contains("l9"), patience);
        QVERIFY(driver.session().selection().transcript()->steps.at(1).state(goldLayer) != nullptr);
    }

    void boxesAreDrawnWithTheirThings() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.trigger("Generate Boxes");
        QTRY_VERIFY_WITH_TIMEOUT(drawnWords(driver).contains("Box 6"), patience);
        driver.session().selection().selectCell(0, "");
        const QString opening = QString::fromStdString(driver.session().selection().transcript()->steps.front().text);
        QCOMPARE(drawnWords(driver).filter(QRegularExpression("^[a-z]+$")).size(), opening.count("the "));
    }
};

QTEST_MAIN(WorldWindowTest)
#include "world_window_test.moc"
