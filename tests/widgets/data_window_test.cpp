#include "driver/window_driver.h"
#include "helpers/small_game.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

QStringList textsIn(const QGraphicsView& view) {
    QStringList texts;
    for (QGraphicsItem* item : view.scene()->items()) {
        if (const auto* text = qgraphicsitem_cast<QGraphicsSimpleTextItem*>(item)) {
            texts.append(text->text().trimmed());
        }
    }
    return texts;
}

} // namespace

class DataWindowTest : public QObject {
    Q_OBJECT

private slots:
    void anEncodingIsAskedForAndThenAWideTablesColumnsAreConfirmed() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.drop(folder.write("t.csv", "transcript,text,key,Zo\xeb\na,Zo\xeb has the key.,pocket,glad\n"));
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QComboBox>("encoding") != nullptr, patience);
        QVERIFY(driver.text("readingReason").contains("line 1: this is not UTF-8"));
        driver.choose("encoding", "windows-1252");
        driver.click("accept");
        QTRY_VERIFY_WITH_TIMEOUT(driver.window.findChildren<QComboBox*>("encoding").size() == 1 &&
                                     driver.find<QListWidget>("stateColumns") != nullptr,
                                 patience);
        QCOMPARE(driver.cell("tablePreview", 0, 1), "Zoë has the key.");
        QVERIFY(driver.session().catalogue().corpora.empty());
        auto* columns = driver.find<QListWidget>("stateColumns");
        columns->setCurrentRow(3);
        driver.press(columns, Qt::Key_Space);
        driver.click("accept");
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 1, patience);
        QCOMPARE(*driver.session().selection().transcript()->steps.at(0).state(goldLayer),
                 (State{{"key", "state", "pocket"}}));
    }

    void aDoubtfulFileIsImportedInTheFormatThatTheUserNames() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.drop(folder.write("log.txt", "A cave.\n> Xyzzy\nNothing happens.\n"));
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QComboBox>("readAs") != nullptr, patience);
        driver.choose("readAs", "game-log");
        driver.click("accept");
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 1, patience);
        QCOMPARE(driver.session().catalogue().corpora.at(0).format, "game-log");
    }

    void aTableIsMappedItsBadRowsSkippedAndItsAuditOpened() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.drop(folder.write("t.csv", "transcript,step,line,entity,attribute,value\na,0,<b>A cup.,cup,at,home\n"
                                          "b,0,Rain.,,,\nb,x,Odd.,,,\nb,1,Sun.,street,is,dry\n"));
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QComboBox>("textColumn") != nullptr, patience);
        QCOMPARE(driver.rows("tablePreview"), 4);
        QVERIFY(!driver.find<QPushButton>("accept")->isEnabled());
        QTest::keyClicks(driver.find<QComboBox>("textColumn"), "line");
        driver.click("accept");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QPlainTextEdit>("badRecords") != nullptr &&
                                     driver.find<QComboBox>("textColumn") == nullptr,
                                 patience);
        QVERIFY(driver.find<QPlainTextEdit>("badRecords")->toPlainText().contains("line 4"));
        QVERIFY(driver.window.session().catalogue().corpora.empty());
        driver.click("accept");
        QTRY_COMPARE_WITH_TIMEOUT(driver.rows("transcripts"), 2, patience);

        driver.clickTab("transcriptTabs", 2);
        QTRY_VERIFY_WITH_TIMEOUT(
            driver.find<QTextBrowser>("modelInput")->toPlainText().remove(QChar(0x200b)).contains("<b>A·cup."),
            patience);

        driver.clickTab("transcriptTabs", 1);
        auto* audit = driver.find<QTreeWidget>("audit");
        QTRY_COMPARE_WITH_TIMEOUT(audit->findItems("1 of 2 states name", Qt::MatchContains).size(), 1, patience);
        QTreeWidgetItem* finding = audit->findItems("1 of 2 states name", Qt::MatchContains).front();
        finding->setExpanded(true);
        QTest::mouseClick(audit->viewport(), Qt::LeftButton, {}, audit->visualItemRect(finding->child(0)).center());
        QVERIFY(driver.text("stepText").endsWith("Sun."));
    }

    void aGamesRoomsAreDrawnForGoldAndForARun() {
        const ScratchFolder folder;
        WindowDriver driver(folder / "workspace");
        driver.startSmallRun(folder.write("game.json", smallGame()), "150");
        QTRY_COMPARE_WITH_TIMEOUT(driver.text("runStatus"), "Trained for all 150 steps.", patience);
        driver.click("inspectRun");
        const auto* rooms = driver.find<QGraphicsView>("statesRooms");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("statesStatus").contains("states right."), patience);
        QVERIFY(rooms->isVisible() && textsIn(*rooms).join('|').contains("old chest (closed)") &&
                !textsIn(*rooms).contains("vault"));
        driver.choose("statesRoomsWhose", "As A");
        QVERIFY(textsIn(*rooms).join('|').contains("garage"));

        driver.goTo(Page::Transcripts);
        QCOMPARE(driver.find<QComboBox>("layers")->currentText(), "current");
        QTest::keyClicks(driver.find<QComboBox>("layers"), "full");
        QVERIFY(textsIn(*driver.find<QGraphicsView>("transcriptRooms")).contains("↳ pear"));
    }

    void theStartPageOffersTheCatalogueTheSampleAndNewGames() {
        const ScratchFolder folder;
        qputenv("STATELENS_PYTHON", "/no/python");
        WindowDriver driver(folder / "workspace");
        driver.click("showDataSets");
        QVERIFY(driver.find<QTextBrowser>("dataSets")->toPlainText().contains("Storks"));
        QTest::keyClick(driver.find<QTextBrowser>("dataSets"), Qt::Key_Escape);
        driver.click("makeGames");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("engineStatus").contains("not a Python with the textworld package"),
                                 patience);
        QTest::keyClick(driver.find<QSpinBox>("gameCount"), Qt::Key_Escape);
        driver.click("openTextWorldSample");
        QTRY_VERIFY_WITH_TIMEOUT(driver.rows("transcripts") > 100, patience);
        QCOMPARE(splitSizes(*driver.window.session().selection().corpus()).size(), 3);
    }
};

QTEST_MAIN(DataWindowTest)
#include "data_window_test.moc"
