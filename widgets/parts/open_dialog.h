#pragma once

#include "widgets/session/session.h"

#include <QFileDialog>

namespace statelens {

inline void askForTranscripts(QWidget* parent, Session& session) {
    session.importPaths(QFileDialog::getOpenFileNames(parent, "Open transcripts"));
}

} // namespace statelens
