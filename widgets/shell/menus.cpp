#include "widgets/shell/menus.h"

#include "support/version.h"
#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"
#include "widgets/pages/pages.h"
#include "widgets/parts/open_dialog.h"
#include "widgets/session/own_layers.h"
#include "widgets/session/preferences.h"

#include "widgets/shell/search.h"
#include <QActionGroup>
#include <QApplication>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>

namespace statelens {
namespace {

template <typename Action>
QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys, const Action& action) {
    QAction* entry = menu->addAction(text);
    entry->setShortcut(keys);
    QObject::connect(entry, &QAction::triggered, menu, action);
    return entry;
}

void addFileMenu(QMainWindow& window, Session& session) {
    QMenu* file = window.menuBar()->addMenu("&File");
    add(file, "&Open transcripts…", QKeySequence::Open, [&] { askForTranscripts(&window, session); });
    add(file, "Open a &folder of transcripts…", {}, [&] {
        if (const QString folder = QFileDialog::getExistingDirectory(&window, "Transcripts"); !folder.isEmpty()) {
            session.importer().importPaths({folder});
        }
    });
    add(file, "Open with a forma&t, an encoding or columns…", {}, [&] {
        if (const QString path = QFileDialog::getOpenFileName(&window, "Transcripts"); !path.isEmpty()) {
            session.importer().chooseReading(path);
        }
    });
    add(file, "Import &answers to the selected transcripts…", {}, [&] { askForAnswers(&window, session); });
    add(file, "Public &data sets…", {}, [&] { showDataSets(&window, session); });
    file->addSeparator();
    add(file, "Open a &PDDL world…", {}, [&] { askForWorld(&window, session); });
    add(file, "&Edit the world of the selected transcripts…", {}, [&] { session.importer().openOwnWorld(); });
    add(file, "Open the b&locks world…", {}, [&] { emit session.worldWanted(blocksWorldFiles()); });
    add(file, "Generate &Boxes transcripts", {}, [&] { session.importer().generateBoxes(); });
    add(file, "&Generate Alchemy transcripts", {}, [&] { session.importer().generateSample(); });
    add(file, "Open the TextWorld &sample", {}, [&] { session.importer().openTextWorldSample(); });
    add(file, "&Make TextWorld games…", {}, [&] { showTextWorldMaker(&window, session); });
    file->addSeparator();
    add(file, "Open or create a &workspace…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, [&] {
        if (const QString folder = QFileDialog::getExistingDirectory(&window, "Workspace"); !folder.isEmpty()) {
            emit session.workspaceWanted(folder);
        }
    });
    add(file, "Open the e&xample", {}, [&] { session.importer().openExample(); });
    QMenu* recent = file->addMenu("&Recent workspaces");
    for (const QString& folder : preferences::recentWorkspaces()) {
        add(recent, QString(folder).replace('&', "&&"), {},
            [&session, folder] { emit session.workspaceWanted(folder); });
    }
    recent->setEnabled(!recent->isEmpty());
    add(file, "&Quit", Qt::CTRL | Qt::Key_Q, [&] { window.close(); });
}

void addEditMenu(QMainWindow& window, Session& session) {
    QMenu* edit = window.menuBar()->addMenu("&Edit");
    const QUndoStack& history = session.ownLayers().history();
    for (const auto& [action, keys] : {std::pair(history.createUndoAction(edit), QKeySequence::Undo),
                                       {history.createRedoAction(edit), QKeySequence::Redo}}) {
        action->setShortcuts(keys);
        edit->addAction(action);
        // A change that is undone should be seen to be.
        QObject::connect(action, &QAction::triggered, &session, [&] { emit session.pageWanted(Page::Compare); });
    }
    edit->addSeparator();
    add(edit, "&Search everything…", Qt::CTRL | Qt::Key_K, [&] { showSearch(window, session); });
    add(edit, "&Find a transcript", QKeySequence::Find, [&] {
        auto* search = window.findChild<QLineEdit*>("search");
        if (!search->isVisible()) {
            emit session.pageWanted(Page::Transcripts);
        }
        search->setFocus();
        search->selectAll();
    });
}

void addViewMenu(QMainWindow& window, Session& session) {
    QMenu* view = window.menuBar()->addMenu("&View");
    for (int row = 0; row < pageNames().size(); ++row) {
        add(view, pageNames()[row], QString("Ctrl+%1").arg(row + 1),
            [&session, row] { emit session.pageWanted(static_cast<Page>(row)); });
    }
    view->addSeparator();
    for (const int by : {-1, 1}) {
        add(view, by < 0 ? "&Previous transcript" : "&Next transcript", Qt::ALT | (by < 0 ? Qt::Key_Up : Qt::Key_Down),
            [&session, by] { emit session.neighbourTranscriptWanted(by); });
    }
    view->addSeparator();
    auto* themes = new QActionGroup(view);
    for (const auto& choice :
         {std::pair("The &system's theme", Theme::System), {"&Light", Theme::Light}, {"&Dark", Theme::Dark}}) {
        QAction* entry =
            themes->addAction(add(view, choice.first, {}, [theme = choice.second] { preferences::setTheme(theme); }));
        entry->setCheckable(true);
        entry->setChecked(preferences::theme() == choice.second);
    }
}

void addWorkMenu(QMainWindow& window, Session& session) {
    QMenu* work = window.menuBar()->addMenu("&Run");
    add(work, "&Train a model…", {}, [&] { session.launcher().offerTraining(); });
    add(work, "&Prompt a model…", {}, [&] { session.launcher().offerPrompting(); });
    add(work, "Start a &study…", {}, [&] { emit session.studyWanted(""); });
    add(work, "Take the &Quick tour", {}, [&] { session.launcher().startTour(); });
}

} // namespace

void addMenus(QMainWindow& window, Session& session) {
    addFileMenu(window, session);
    addEditMenu(window, session);
    addViewMenu(window, session);
    addWorkMenu(window, session);
    QPushButton* search = makeLinkButton("Search (Ctrl+K)", "searchEverything");
    search->setIcon(design::icon("search", Role::Accent));
    QObject::connect(search, &QPushButton::clicked, &window, [&] { showSearch(window, session); });
    window.menuBar()->setCornerWidget(search);
    QMenu* help = window.menuBar()->addMenu("&Help");
    add(help, "&Manual", QKeySequence::HelpContents, [&] { emit session.manualWanted("README.md"); });
    add(help, "&Glossary", {}, [&] { emit session.manualWanted("glossary.md"); });
    add(help, "&Keys", {}, [&] { emit session.manualWanted("window.md#keys"); });
    add(help, "&About", {}, [&] {
        QMessageBox::about(&window, "StateLens",
                           qs(concat("StateLens ", version(), ", with LibTorch ", libTorchVersion(), " and Qt ",
                                     qVersion(), ".\nFree software under the GPL, version 3 or later.")));
    });
}

} // namespace statelens
