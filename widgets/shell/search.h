#pragma once

#include "widgets/session/session.h"

#include <QMainWindow>

namespace statelens {

/// Finds the window's commands, the workspace's runs, studies and corpora, the manual's headings, and text in the
/// selected corpus.
void showSearch(QMainWindow& window, Session& session);

} // namespace statelens
