#pragma once

#include "widgets/session/session.h"

#include <QFileDialog>

namespace statelens {

inline void askForTranscripts(QWidget* parent, Session& session) {
    session.importPaths(QFileDialog::getOpenFileNames(parent, "Open transcripts"));
}

/// Asks without blocking.
inline void askForAnswers(QWidget* parent, Session& session) {
    auto* dialog = new QFileDialog(parent, "Answers: predict's lines, or a table");
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, &session, &Session::importAnswers);
    dialog->open();
}

} // namespace statelens
