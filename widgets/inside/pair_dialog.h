#pragma once

#include "interpret/pair.h"

#include <QWidget>

namespace statelens {

/// Asks for one pair, which starts as `last`. It does not block.
void askForPair(QWidget* parent, const PairTexts& last, std::function<void(PairTexts)> take);

} // namespace statelens
