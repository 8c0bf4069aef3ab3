#pragma once

#include <QFrame>
#include <QLabel>

namespace statelens {

/// The latest problems, until they are dismissed. It never blocks the window.
class Banner : public QFrame {
public:
    Banner();

    void add(const QString& message);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* text_;
    QStringList messages_;
};

} // namespace statelens
