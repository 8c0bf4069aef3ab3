#pragma once

#include <QWidget>

#include <map>
#include <string>

namespace statelens {

/// Restores each named splitter and set of tabs under `root`, and notes in `memory` what the user does to them.
void rememberLayout(QWidget& root, std::map<std::string, std::string>& memory);

} // namespace statelens
