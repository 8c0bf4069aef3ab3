#pragma once

#include "support/warning.h"

#include <QLabel>

namespace statelens {

/// Warnings beside the figures that they are about. It takes no room while there are none.
class WarningsView : public QLabel {
public:
    /// It shows the first `mostShown`, and its tooltip has them all.
    explicit WarningsView(const QString& name, std::size_t mostShown = 20);

    void display(const Warnings& warnings);

private:
    std::size_t mostShown_;
};

} // namespace statelens
