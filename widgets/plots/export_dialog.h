#pragma once

#include "widgets/plots/figure_export.h"

#include <QWidget>

namespace statelens {

/// A plot or a map that is to be exported.
struct ExportedFigure {
    std::string title;
    Warnings warnings;
    /// The bytes of a file with this extension.
    std::function<std::string(const std::string& title, const FigureFormat& format, const std::string& extension)>
        render;
    bool hasOwnHeight = false; ///< so the user is not asked for one
};

/// Asks for a figure's title, size and type beside a preview, and then for its file. It does not block.
void showFigureExport(QWidget* parent, const ExportedFigure& figure,
                      std::function<void(const std::string& file, const std::string& bytes)> save);

} // namespace statelens
