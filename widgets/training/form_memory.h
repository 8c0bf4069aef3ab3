#pragma once

#include <QWidget>

#include <map>
#include <string>

namespace statelens {

/// What named boxes, fields, numbers and ticks hold, kept among the window's layout under their names.
void storeFields(const QList<QWidget*>& fields, std::map<std::string, std::string>& memory);
/// A box keeps its choice if it does not offer the stored one. No signal is emitted.
void restoreFields(const QList<QWidget*>& fields, const std::map<std::string, std::string>& memory);

} // namespace statelens
