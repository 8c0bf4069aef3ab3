#pragma once

#include <QAbstractItemView>

namespace statelens {

/// Gives the view Copy and Copy table, by keys and in its context menu. Rows are copied as a spreadsheet takes them.
void makeCopyable(QAbstractItemView* view);

} // namespace statelens
