#include "desk/desk.h"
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
        Desk desk(folder / "workspace");
        desk.drop(folder.write("t.csv", "transcript,text,key,Zo\xeb\na,Zo\xeb has the key.,pocket,glad\n"));
        QTRY_VERIFY(desk.find<QComboBox>("encoding") != nullptr);
        QVERIFY(desk.text("readingReason").contains("line 1: this is not UTF-8"));
        desk.choose("encoding", "windows-1252");
        desk.click("accept");
        QTRY_VERIFY(desk.window.findChildren<QComboBox*>("encoding").size() == 1 &&
                    desk.find<QListWidget>("stateColumns") != nullptr);
        QCOMPARE(desk.cell("tablePreview", 0, 1), "Zoë has the key.");
        QVERIFY(desk.session().catalogue().corpora.empty());
        auto* columns = desk.find<QListWidget>("stateColumns");
        columns->setCurrentRow(3);
        desk.press(columns, Qt::Key_Space);
        desk.click("accept");
        QTRY_COMPARE(desk.rows("transcripts"), 1);
        QCOMPARE(*desk.session().transcript()->steps.at(0).state(goldLayer), (State{{"key", "state", "pocket"}}));
    }

    void aDoubtfulFileIsImportedInTheFormatThatTheUserNames() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.drop(folder.write("log.txt", "A cave.\n> Xyzzy\nNothing happens.\n"));
        QTRY_VERIFY(desk.find<QComboBox>("readAs") != nullptr);
        desk.choose("readAs", "game-log");
        desk.click("accept");
        QTRY_COMPARE(desk.rows("transcripts"), 1);
        QCOMPARE(desk.session().catalogue().corpora.at(0).format, "game-log");
    }

    void aTableIsMappedItsBadRowsSkippedAndItsAuditOpened() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.drop(folder.write("t.csv", "transcript,step,line,entity,attribute,value\na,0,<b>A cup.,cup,at,home\n"
                                        "b,0,Rain.,,,\nb,x,Odd.,,,\nb,1,Sun.,street,is,dry\n"));
        QTRY_VERIFY(desk.find<QComboBox>("textColumn") != nullptr);
        QCOMPARE(desk.rows("tablePreview"), 4);
        QVERIFY(!desk.find<QPushButton>("accept")->isEnabled());
        QTest::keyClicks(desk.find<QComboBox>("textColumn"), "line");
        desk.click("accept");
        QTRY_VERIFY(desk.find<QPlainTextEdit>("badRecords") != nullptr &&
                    desk.find<QComboBox>("textColumn") == nullptr);
        QVERIFY(desk.find<QPlainTextEdit>("badRecords")->toPlainText().contains("line 4"));
        QVERIFY(desk.window.session().catalogue().corpora.empty());
        desk.click("accept");
        QTRY_COMPARE(desk.rows("transcripts"), 2);

        desk.clickTab("transcriptTabs", 2);
        QTRY_VERIFY(desk.find<QTextBrowser>("modelInput")->toPlainText().remove(QChar(0x200b)).contains("<b>A·cup."));

        desk.clickTab("transcriptTabs", 1);
        auto* audit = desk.find<QTreeWidget>("audit");
        QTRY_COMPARE(audit->findItems("1 of 2 states name", Qt::MatchContains).size(), 1);
        QTreeWidgetItem* finding = audit->findItems("1 of 2 states name", Qt::MatchContains).front();
        finding->setExpanded(true);
        QTest::mouseClick(audit->viewport(), Qt::LeftButton, {}, audit->visualItemRect(finding->child(0)).center());
        QVERIFY(desk.text("stepText").endsWith("Sun."));
    }

    void aGamesRoomsAreDrawnForGoldAndForARun() {
        const ScratchFolder folder;
        Desk desk(folder / "workspace");
        desk.startSmallRun(folder.write("game.json", smallGame()), "150");
        QTRY_COMPARE_WITH_TIMEOUT(desk.text("runStatus"), "Trained for all 150 steps.", patience);
        desk.click("inspectRun");
        const auto* rooms = desk.find<QGraphicsView>("statesRooms");
        QTRY_VERIFY_WITH_TIMEOUT(textsIn(*rooms).contains("A: multitask-1"), patience);
        QVERIFY(rooms->isVisible() && textsIn(*rooms).contains("old chest (closed)") &&
                !textsIn(*rooms).contains("vault"));

        desk.goTo(Page::Transcripts);
        QCOMPARE(desk.find<QComboBox>("layers")->currentText(), "current");
        QTest::keyClicks(desk.find<QComboBox>("layers"), "full");
        QVERIFY(textsIn(*desk.find<QGraphicsView>("transcriptRooms")).contains("↳ pear"));
    }

    void theStartPageOffersTheCatalogueTheSampleAndNewGames() {
        const ScratchFolder folder;
        qputenv("STATELENS_PYTHON", "/no/python");
        Desk desk(folder / "workspace");
        desk.click("showDataSets");
        QVERIFY(desk.find<QTextBrowser>("dataSets")->toPlainText().contains("Storks"));
        QTest::keyClick(desk.find<QTextBrowser>("dataSets"), Qt::Key_Escape);
        desk.click("makeGames");
        QTRY_VERIFY(desk.text("engineStatus").contains("not a Python with the textworld package"));
        QTest::keyClick(desk.find<QSpinBox>("gameCount"), Qt::Key_Escape);
        desk.click("openTextWorldSample");
        QTRY_VERIFY_WITH_TIMEOUT(desk.rows("transcripts") > 100, patience);
        QCOMPARE(splitSizes(*desk.window.session().corpus()).size(), 3);
    }
};

QTEST_MAIN(DataWindowTest)
#include "data_window_test.moc"
