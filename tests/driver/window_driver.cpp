#include "driver/window_driver.h"

#include "widgets/session/preferences.h"
#include <QTest>
#include <QtWidgets>

namespace statelens::testing {

ScratchPreferences::ScratchPreferences() {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path().c_str());
    qputenv("XDG_STATE_HOME", path().c_str());
    QCoreApplication::setOrganizationName("statelens");
    applyTheme(preferences::theme());
}

WindowDriver::WindowDriver(const std::filesystem::path& workspace, double tourScale) : window(workspace, tourScale) {
    window.resize(1366, 728);
    window.show();
    window.activateWindow();
    QTRY_VERIFY_WITH_TIMEOUT(session().store().isOpen(), patience);
}

QString WindowDriver::text(const char* name, std::size_t index) {
    if (const auto views = visible<QTextEdit>(name); index < views.size()) {
        return views[index]->toPlainText();
    }
    if (const auto labels = visible<QLabel>(name); index < labels.size()) {
        return labels[index]->text();
    }
    const auto* code = find<QPlainTextEdit>(name);
    return code != nullptr                 ? code->toPlainText()
           : find<QLabel>(name) != nullptr ? find<QLabel>(name)->text()
                                           : QString();
}

int WindowDriver::rows(const char* view) {
    return find<QAbstractItemView>(view)->model()->rowCount();
}

QString WindowDriver::cell(const char* view, int row, int column) {
    return find<QAbstractItemView>(view)->model()->index(row, column).data().toString();
}

QStringList WindowDriver::column(const char* view, int column) {
    QStringList cells;
    while (cells.size() < rows(view)) {
        cells.append(cell(view, static_cast<int>(cells.size()), column));
    }
    return cells;
}

int WindowDriver::lossPoints() {
    const auto plots = visible<QCustomPlot>("lossPlot");
    return plots.empty() || plots.front()->graphCount() == 0 ? 0 : plots.front()->graph(0)->dataCount();
}

int WindowDriver::figureGraphs() {
    const auto plots = visible<QCustomPlot>("figurePlot");
    return plots.empty() ? 0 : plots.front()->graphCount();
}

bool WindowDriver::areComparedColumnsReady() {
    const QAbstractItemModel* facts = find<QAbstractItemView>("facts")->model();
    for (int column = 0; column < facts->columnCount(); ++column) {
        if (facts->headerData(column, Qt::Horizontal).toString().contains("not ready")) {
            return false;
        }
    }
    return true;
}

void WindowDriver::click(const char* button) {
    QTRY_VERIFY2_WITH_TIMEOUT(
        !visible<QPushButton>(button).empty() && visible<QPushButton>(button).front()->isEnabled(), button, patience);
    QTest::mouseClick(visible<QPushButton>(button).front(), Qt::LeftButton);
}

void WindowDriver::clickCell(const char* view, int row, int column, Qt::KeyboardModifiers modifiers) {
    auto* table = find<QAbstractItemView>(view);
    QTRY_VERIFY2_WITH_TIMEOUT(rows(view) > row, view, patience);
    QCoreApplication::processEvents();
    table->scrollTo(table->model()->index(row, column));
    QTest::mouseClick(table->viewport(), Qt::LeftButton, modifiers,
                      table->visualRect(table->model()->index(row, column)).center());
}

void WindowDriver::openRow(const char* view, int row) {
    clickCell(view, row);
    QTest::keyClick(find<QAbstractItemView>(view), Qt::Key_Return);
}

void WindowDriver::clickTab(const char* tabs, int index) {
    QCoreApplication::processEvents();
    QTabBar* bar = find<QTabWidget>(tabs)->tabBar();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
}

void WindowDriver::clickWords(const char* view, const QString& words) {
    QTRY_VERIFY2_WITH_TIMEOUT(text(view).contains(words), view, patience);
    QTextEdit* shown = visible<QTextEdit>(view).at(0);
    QTextCursor cursor(shown->document());
    cursor.setPosition(static_cast<int>(text(view).indexOf(words) + words.size() / 2));
    shown->setTextCursor(cursor);
    QTest::mouseClick(shown->viewport(), Qt::LeftButton, {}, shown->cursorRect(cursor).center());
}

void WindowDriver::tick(const char* checkBox) {
    QTest::keyClick(find<QCheckBox>(checkBox), Qt::Key_Space);
}

void WindowDriver::press(QWidget* widget, Qt::Key key, Qt::KeyboardModifiers modifiers) {
    window.activateWindow();
    widget->setFocus();
    QTRY_VERIFY_WITH_TIMEOUT(widget->hasFocus(), patience);
    QTest::keyClick(widget, key, modifiers);
}

void WindowDriver::choose(const char* comboBox, const QString& words) {
    QTRY_VERIFY2_WITH_TIMEOUT(find<QComboBox>(comboBox) != nullptr &&
                                  find<QComboBox>(comboBox)->findText(words, Qt::MatchContains) >= 0,
                              comboBox, patience);
    auto* box = find<QComboBox>(comboBox);
    box->showPopup();
    QTest::keyClick(box->view(), Qt::Key_Home);
    for (int presses = box->findText(words, Qt::MatchContains); presses > 0; --presses) {
        QTest::keyClick(box->view(), Qt::Key_Down);
    }
    QTest::keyClick(box->view(), Qt::Key_Return);
}

void WindowDriver::type(const char* field, const QString& text) {
    find<QLineEdit>(field)->selectAll();
    QTest::keyClicks(find<QLineEdit>(field), text);
}

void WindowDriver::goTo(Page page, const char* tabs, int tab) {
    clickCell("navigation", static_cast<int>(page));
    if (tabs != nullptr) {
        QTRY_VERIFY2_WITH_TIMEOUT(find<QTabWidget>(tabs)->isVisible(), tabs, patience);
        clickTab(tabs, tab);
    }
}

void WindowDriver::pick(const QString& words) {
    QTRY_VERIFY_WITH_TIMEOUT(!visible<QLineEdit>("pickerWords").empty(), patience);
    QLineEdit* field = visible<QLineEdit>("pickerWords").front();
    field->setText(words);
    QTRY_VERIFY2_WITH_TIMEOUT(visible<QTreeView>("picked").front()->model()->rowCount() > 0, qPrintable(words),
                              patience);
    QTest::keyClick(field, Qt::Key_Return);
    QTRY_VERIFY_WITH_TIMEOUT(find<QLineEdit>("pickerWords") == nullptr, patience);
}

void WindowDriver::showRuns(const QStringList& names) {
    SelectionModel& selection = session().selection();
    QTRY_VERIFY_WITH_TIMEOUT(!selection.shownRuns().empty(), patience);
    const auto isFirst = [&](const ShownRun& shown) { return shown.run.name == names.front().toStdString(); };
    if (std::ranges::none_of(selection.shownRuns(), isFirst)) {
        click("addRun");
        pick(names.front());
    }
    while (selection.shownRuns().size() > 1) {
        click(isFirst(selection.shownRuns().front()) ? "hideRunB" : "hideRunA");
    }
    for (const QString& name : names.mid(1)) {
        click("addRun");
        pick(name);
    }
}

void WindowDriver::editCell(const char* view, int row, const QString& text) {
    openRow(view, row);
    QLineEdit* editor = find<QAbstractItemView>(view)->findChild<QLineEdit*>();
    QVERIFY(editor != nullptr);
    editor->setText(text);
    QTest::keyClick(editor, Qt::Key_Return);
    QTRY_VERIFY_WITH_TIMEOUT(find<QAbstractItemView>(view)->findChild<QLineEdit*>() == nullptr, patience);
}

void WindowDriver::trigger(const QString& actionText) {
    const auto actions = window.findChildren<QAction*>();
    const auto found = std::ranges::find_if(
        actions, [&](const QAction* action) { return action->text().remove('&').startsWith(actionText); });
    QVERIFY2(found != actions.end(), qPrintable(actionText));
    (*found)->trigger();
}

void WindowDriver::saveAs(const std::filesystem::path& file) {
    QTRY_VERIFY_WITH_TIMEOUT(!visible<QLineEdit>("fileNameEdit").empty(), patience);
    QLineEdit* name = visible<QLineEdit>("fileNameEdit").front();
    name->setText(file.c_str());
    QTest::keyClick(name, Qt::Key_Return);
    QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(file), patience);
}

void WindowDriver::drop(const std::filesystem::path& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file.c_str())});
    QDragEnterEvent enter({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &release);
}

void WindowDriver::startSmallRun(const std::filesystem::path& data, const QString& steps) {
    drop(data);
    QTRY_VERIFY_WITH_TIMEOUT(rows("transcripts") > 0, patience);
    goTo(Page::Experiments);
    type("max-steps", steps);
    type("batch-size", "4");
    click("startTraining");
}

QCPGraph* graphNamed(const QCustomPlot& plot, const QString& name) {
    for (int index = 0; index < plot.graphCount(); ++index) {
        if (plot.graph(index)->name() == name) {
            return plot.graph(index);
        }
    }
    return nullptr;
}

} // namespace statelens::testing
