#pragma once

#include "interpret/finding.h"

namespace statelens {

/// Red, green and blue, each from 0 to 255.
using Rgb = std::array<int, 3>;

/// Lengths are in pixels, of which an inch has 96. The usual colours are for print.
struct MapLook {
    double width = 600;
    double typeSize = 12;
    std::string title; ///< may be empty
    std::string fontFamily = "sans-serif";
    /// Whether three or more tokens in a row whose effects are all small are drawn as one row.
    bool foldsQuietTokens = true;
    Rgb surface{255, 255, 255};
    Rgb ink{26, 33, 48};
    Rgb quiet{84, 94, 112};
    Rgb positive{35, 85, 199};
    Rgb negative{179, 38, 30};
};

struct MapBox {
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;
};

/// A finding's map as a picture. The window shows this same picture, so what is exported is what was seen.
class MapDrawing {
public:
    MapDrawing(const Finding& finding, MapLook look);

    /// As they are drawn, after folding.
    const std::vector<MapRow>& rows() const { return finding_.rows; }
    MapBox boxOf(std::size_t row, std::size_t column) const;
    double width() const { return look_.width; }
    double height() const;
    std::string svg() const;

private:
    double widthOf(std::string_view text) const;
    std::string fitted(const std::string& text, double room) const;
    Rgb colourOf(double value) const;
    std::string text(double x, double middle, const std::string& words, std::string_view anchor, Rgb colour,
                     bool isBold = false) const;
    std::string heading() const;
    std::string row(std::size_t index) const;
    std::string scale() const;

    Finding finding_;
    MapLook look_;
    std::vector<std::string> titleLines_;
    double line_; ///< the height of a row
    double left_; ///< where the cells begin
    double cellWidth_;
    double top_;
    double limit_ = 1; ///< the value that gets the full colour
};

} // namespace statelens
