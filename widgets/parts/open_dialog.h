#pragma once

#include "widgets/session/session.h"

#include <QFileDialog>

namespace statelens {

inline void askForTranscripts(QWidget* parent, Session& session) {
    session.importer().importPaths(QFileDialog::getOpenFileNames(parent, "Open transcripts"));
}

/// Asks without blocking.
inline void askForFile(QWidget* parent, const QString& title, const QString& filter,
                       const std::function<void(const QString&)>& take) {
    auto* dialog = new QFileDialog(parent, title, {}, filter);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, take);
    dialog->open();
}

inline void askForAnswers(QWidget* parent, Session& session) {
    askForFile(parent, "Answers: predict's lines, or a table", {},
               [&session](const QString& path) { session.launcher().importAnswers(path); });
}

inline void askForWorld(QWidget* parent, Session& session) {
    askForFile(parent, "A PDDL domain", "PDDL (*.pddl)",
               [&session](const QString& path) { session.importer().openWorld(path); });
}

} // namespace statelens
