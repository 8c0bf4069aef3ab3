#include "interpret/map_drawing.h"

#include <algorithm>
#include <cmath>

namespace statelens {
namespace {

constexpr double quietEffect = 0.02;
/// A picture is laid out without a font at hand, so a letter is taken to be this share of the type's size wide.
constexpr double letterWidth = 0.6;

bool isQuiet(const MapRow& row) {
    return row.kind == MapRow::Kind::Plain && std::ranges::all_of(row.cells, [](const std::optional<MapCell>& cell) {
               return !cell || std::abs(cell->value) < quietEffect;
           });
}

/// Each cell has the largest of the rows' effects, so that folding hides nothing that matters.
MapRow foldedRow(std::span<const MapRow> rows) {
    MapRow folded{concat("(", rows.size(), " tokens)"), MapRow::Kind::Control, rows.front().cells};
    for (const MapRow& row : rows) {
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const std::optional<MapCell>& cell = row.cells[column];
            std::optional<MapCell>& largest = folded.cells[column];
            if (cell && (!largest || std::abs(cell->value) > std::abs(largest->value))) {
                largest = cell;
            }
        }
    }
    return folded;
}

std::vector<MapRow> withQuietRowsFolded(const std::vector<MapRow>& rows) {
    // A quiet token stays where it stands beside one that matters, since it tells which mention that is.
    const auto canFold = [&](std::size_t index) {
        return isQuiet(rows[index]) && (index == 0 || isQuiet(rows[index - 1])) &&
               (index + 1 == rows.size() || isQuiet(rows[index + 1]));
    };
    std::vector<MapRow> kept;
    std::size_t first = 0;
    while (first < rows.size()) {
        std::size_t end = first;
        while (end < rows.size() && canFold(end)) {
            ++end;
        }
        const bool folds = end - first >= 3;
        kept.push_back(folds ? foldedRow(std::span(rows).subspan(first, end - first)) : rows[first]);
        first = folds ? end : first + 1;
    }
    return kept;
}

bool beginsLetter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

std::string cssOf(Rgb colour) {
    return concat("rgb(", colour[0], ",", colour[1], ",", colour[2], ")");
}

double brightnessOf(Rgb colour) {
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2];
}

std::string rectangle(const MapBox& box, Rgb colour) {
    return concat("<rect x=\"", box.left, "\" y=\"", box.top, "\" width=\"", box.width, "\" height=\"", box.height,
                  "\" fill=\"", cssOf(colour), "\"/>\n");
}

/// XML cannot hold control characters, and a token can be one.
std::string asXmlText(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return escapedHtml(text);
}

} // namespace

MapDrawing::MapDrawing(const Finding& finding, MapLook look)
    : finding_(finding), look_(std::move(look)), line_(std::round(1.55 * look_.typeSize)) {
    if (look_.foldsQuietTokens && finding.rowKind == "token") {
        finding_.rows = withQuietRowsFolded(finding.rows);
    }
    double widestName = 0;
    for (const MapRow& row : finding_.rows) {
        widestName = std::max(widestName, widthOf(row.name) + 2 * look_.typeSize);
        for (const std::optional<MapCell>& cell : row.cells) {
            limit_ = std::max(limit_, cell ? std::ceil(std::abs(cell->value) * 2 - 0.2) / 2 : 0);
        }
    }
    left_ = std::min(widestName, 0.42 * look_.width);
    const auto columns = static_cast<double>(std::max<std::size_t>(1, finding.columns.size()));
    cellWidth_ = std::min((look_.width - left_) / columns, 14 * look_.typeSize);
    for (const std::string& word : wordsOf(look_.title)) {
        if (titleLines_.empty() || 1.1 * widthOf(titleLines_.back() + word) > look_.width) {
            titleLines_.emplace_back();
        }
        titleLines_.back() += word + " ";
    }
    top_ = line_ * static_cast<double>(titleLines_.size() + 2);
}

MapBox MapDrawing::boxOf(std::size_t row, std::size_t column) const {
    return {left_ + cellWidth_ * static_cast<double>(column), top_ + line_ * static_cast<double>(row), cellWidth_,
            line_};
}

double MapDrawing::height() const {
    return boxOf(rows().size(), 0).top + 2.6 * line_;
}

double MapDrawing::widthOf(std::string_view text) const {
    return static_cast<double>(std::ranges::count_if(text, beginsLetter)) * letterWidth * look_.typeSize;
}

std::string MapDrawing::fitted(const std::string& text, double room) const {
    if (widthOf(text) <= room + 1e-6) {
        return text;
    }
    std::string kept;
    for (const char byte : text) {
        if (beginsLetter(byte) && widthOf(kept + "x…") > room) {
            break;
        }
        kept += byte;
    }
    return kept + "…";
}

Rgb MapDrawing::colourOf(double value) const {
    // Even zero is tinted a little, so that a measured cell differs from an absent one.
    const double share = 0.06 + 0.94 * std::min(1.0, std::abs(value) / limit_);
    const Rgb& full = std::abs(value) < 0.005 ? look_.quiet : value < 0 ? look_.negative : look_.positive;
    Rgb mixed{};
    for (std::size_t part = 0; part < mixed.size(); ++part) {
        mixed.at(part) = static_cast<int>(std::lround(std::lerp(look_.surface.at(part), full.at(part), share)));
    }
    return mixed;
}

std::string MapDrawing::text(double x, double middle, const std::string& words, std::string_view anchor, Rgb colour,
                             bool isBold) const {
    return concat("<text x=\"", x, "\" y=\"", middle + 0.35 * look_.typeSize, "\" text-anchor=\"", anchor, "\" fill=\"",
                  cssOf(colour), isBold ? "\" font-weight=\"bold\">" : "\">", asXmlText(words), "</text>\n");
}

std::string MapDrawing::heading() const {
    std::string drawn;
    double middle = line_ / 2;
    for (const std::string& line : titleLines_) {
        drawn += text(0, middle, line, "start", look_.ink, true);
        middle += line_;
    }
    drawn += text(left_, middle, fitted(finding_.axisLabel, look_.width - left_), "start", look_.quiet);
    // Numbered columns are named at intervals where they are narrow; others are cut short.
    double widest = 0;
    for (const std::string& column : finding_.columns) {
        widest = std::max(widest, widthOf(column) + look_.typeSize / 4);
    }
    const bool isNumbered = finding_.columnKind == "layer";
    const auto every = isNumbered ? static_cast<std::size_t>(std::max(1.0, std::ceil(widest / cellWidth_))) : 1;
    for (std::size_t column = 0; column < finding_.columns.size(); column += every) {
        const std::string& name = finding_.columns[column];
        drawn += text(boxOf(0, column).left + cellWidth_ / 2, middle + line_,
                      isNumbered ? name : fitted(name, cellWidth_), "middle", look_.ink);
    }
    return drawn;
}

std::string MapDrawing::row(std::size_t index) const {
    const MapRow& shown = rows()[index];
    const double middle = boxOf(index, 0).top + line_ / 2;
    std::string drawn =
        text(left_ - look_.typeSize / 2, middle, fitted(shown.name, left_ - look_.typeSize), "end",
             shown.kind == MapRow::Kind::Control ? look_.quiet : look_.ink, shown.kind == MapRow::Kind::Changed);
    for (std::size_t column = 0; column < shown.cells.size(); ++column) {
        const std::optional<MapCell>& cell = shown.cells[column];
        if (!cell) {
            continue;
        }
        const MapBox box = boxOf(index, column);
        const Rgb fill = colourOf(cell->value);
        drawn += rectangle({box.left + 0.5, box.top + 0.5, std::max(0.5, box.width - 1), box.height - 1}, fill);
        std::string label = formatCell(finding_, *cell);
        if (widthOf(label) > box.width) {
            // Where the number has no room, the rank or the sign still shows without the help of colour.
            label = cell->rank ? concat(*cell->rank) : cell->value < 0 ? "−" : "";
        }
        if ((finding_.isShare || std::abs(cell->value) >= quietEffect) && !label.empty()) {
            const Rgb ink = brightnessOf(fill) < 125 ? Rgb{255, 255, 255} : Rgb{0, 0, 0};
            drawn += text(box.left + box.width / 2, middle, label, "middle", ink);
        }
    }
    return drawn;
}

std::string MapDrawing::scale() const {
    constexpr int shades = 21;
    const double lowest = finding_.isShare ? 0 : -limit_;
    const double top = boxOf(rows().size(), 0).top + line_ / 2;
    const double shadeWidth = std::min(look_.typeSize / 2, (look_.width - left_) / 2 / shades);
    std::string drawn;
    for (int shade = 0; shade < shades; ++shade) {
        drawn += rectangle({left_ + shade * shadeWidth, top + 0.2 * line_, shadeWidth, 0.6 * line_},
                           colourOf(std::lerp(lowest, limit_, shade / (shades - 1.0))));
    }
    const double gap = look_.typeSize / 2;
    drawn += text(left_ - gap, top + line_ / 2, formatCell(finding_, {lowest}), "end", look_.quiet);
    drawn +=
        text(left_ + shades * shadeWidth + gap, top + line_ / 2, formatCell(finding_, {limit_}), "start", look_.quiet);
    const double left = widthOf(finding_.scaleLabel) > look_.width - left_ ? 0 : left_;
    return drawn + text(left, top + 1.5 * line_, fitted(finding_.scaleLabel, look_.width), "start", look_.quiet);
}

std::string MapDrawing::svg() const {
    constexpr double pixelsPerInch = 96;
    std::string drawn = concat(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", width() / pixelsPerInch,
                               R"(in" height=")", height() / pixelsPerInch, R"(in" viewBox="0 0 )", width(), " ",
                               height(), R"(" font-family=")", asXmlText(look_.fontFamily), R"(" font-size=")",
                               look_.typeSize, "\">\n<title>", asXmlText(finding_.title), "</title>\n<desc>",
                               asXmlText(finding_.summary + " " + describe(finding_.warnings, " ")), "</desc>\n");
    drawn += rectangle({0, 0, width(), height()}, look_.surface) + heading();
    for (std::size_t index = 0; index < rows().size(); ++index) {
        drawn += row(index);
    }
    return drawn + scale() + "</svg>\n";
}

} // namespace statelens
