#pragma once

#include "widgets/plots/figure_drawing.h"

#include <QWidget>

namespace statelens {

/// Asks for a figure's title, size and type beside a preview, and then for its file. It does not block.
void showFigureExport(QWidget* parent, const Figure& figure, const FigureLook& look,
                      std::function<void(const std::string& file, const std::string& bytes)> save);

} // namespace statelens
