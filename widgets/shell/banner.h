#pragma once

#include <QFrame>
#include <QLabel>

namespace statelens {

/// The latest problems, until they are dismissed or the user goes to another page. It never blocks the window.
class Banner : public QFrame {
public:
    Banner();

    void add(const QString& message);
    void dismiss();

private:
    QLabel* text_;
    QStringList messages_;
};

} // namespace statelens
