#include "widgets/plots/figure_export.h"

#include "studies/study_tables.h"
#include "support/files.h"
#include "widgets/parts/controls.h"
#include "widgets/plots/plot_style.h"

#include "interpret/map_drawing.h"
#include "studies/html_report.h"
#include "widgets/plots/figure_labels.h"
#include <QSvgGenerator>
#include <QSvgRenderer>

namespace statelens {
namespace {

/// A plot is laid out in these units, whatever it is saved as.
constexpr int dotsPerInch = 96;
constexpr double pointsPerInch = 72;

void paintVectors(QCustomPlot& plot, QPaintDevice& device, const QSize& size) {
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    plot.toPainter(&painter, size.width(), size.height());
}

void savePng(QImage picture, QIODevice& file, int pixelsPerInch) {
    constexpr double inchesPerMetre = 39.3701;
    picture.setDotsPerMeterX(qRound(pixelsPerInch * inchesPerMetre));
    picture.setDotsPerMeterY(picture.dotsPerMeterX());
    picture.save(&file, "PNG");
}

void setUpPage(QPdfWriter& pdf, const QSizeF& size, const std::string& title) {
    pdf.setResolution(dotsPerInch);
    pdf.setPageSize(QPageSize(size / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({0, 0, 0, 0});
    pdf.setTitle(qs(title));
}

enum class PictureKind { Png, Svg, Pdf };

PictureKind pictureKindOf(const std::string& extension) {
    constexpr std::array<std::string_view, 3> extensions{".png", ".svg", ".pdf"};
    const auto* found = std::ranges::find(extensions, asciiLower(extension));
    if (found == extensions.end()) {
        throw Error(concat("a figure is saved as .pdf, .svg or .png, and not as \"", extension, '"'));
    }
    return static_cast<PictureKind>(found - extensions.begin());
}

} // namespace

std::string renderFigure(const Figure& figure, FigureLook look, const FigureFormat& format,
                         const std::string& extension) {
    const PictureKind kind = pictureKindOf(extension);
    look.scheme = Scheme::Light;
    look.namesHidden = false;
    look.font = QApplication::font();
    look.font.setPixelSize(qRound(format.typePoints * dotsPerInch / pointsPerInch));
    // Hinting fits letters to a screen's pixels, and would space them unevenly in print.
    look.font.setHintingPreference(QFont::PreferNoHinting);
    QWidget page;
    QCustomPlot& plot = *addStyledPlot(&page);
    auto* labels = new FigureLabels(plot);
    drawFigure(plot, *labels, figure, look);
    fitAxes(plot, figure);
    labels->reserveRoom(qRound(format.width * dotsPerInch));
    const QSize size(qRound(format.width * dotsPerInch),
                     std::max(labels->neededHeight(), qRound(format.height * dotsPerInch)));

    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (kind == PictureKind::Png) {
        const double scale = static_cast<double>(format.pixelsPerInch) / dotsPerInch;
        savePng(plot.toPixmap(size.width(), size.height(), scale).toImage(), bytes, format.pixelsPerInch);
    } else if (kind == PictureKind::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setResolution(dotsPerInch);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        svg.setTitle(qs(escapedHtml(figure.title)));
        paintVectors(plot, svg, size);
    } else {
        QPdfWriter pdf(&bytes);
        setUpPage(pdf, size, figure.title);
        paintVectors(plot, pdf, size);
    }
    return bytes.data().toStdString();
}

std::string renderMap(const Finding& finding, const std::string& title, const FigureFormat& format,
                      const std::string& extension) {
    const PictureKind kind = pictureKindOf(extension);
    const MapDrawing drawing(finding, {.width = format.width * dotsPerInch,
                                       .typeSize = format.typePoints * dotsPerInch / pointsPerInch,
                                       .title = title,
                                       .fontFamily = QApplication::font().family().toStdString()});
    if (kind == PictureKind::Svg) {
        return drawing.svg();
    }
    const QSizeF size(drawing.width(), drawing.height());
    const auto paint = [&](QPaintDevice& device, const QSizeF& area) {
        QPainter painter(&device);
        QSvgRenderer(QByteArray::fromStdString(drawing.svg())).render(&painter, QRectF({}, area));
    };
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (kind == PictureKind::Png) {
        QImage picture((size * format.pixelsPerInch / dotsPerInch).toSize(), QImage::Format_RGB32);
        if (picture.isNull()) {
            throw Error("the map is too large for a PNG; save it as PDF or SVG");
        }
        picture.fill(Qt::white);
        paint(picture, picture.size());
        savePng(picture, bytes, format.pixelsPerInch);
    } else {
        QPdfWriter pdf(&bytes);
        setUpPage(pdf, size, finding.title);
        paint(pdf, size);
    }
    return bytes.data().toStdString();
}

StudyExport::StudyExport(StageStore store, StudyReport report, const FigureFormat& format)
    : store_(std::move(store)), report_(std::move(report)) {
    for (const char* extension : {".pdf", ".svg", ".png"}) {
        std::ranges::transform(report_.figures, std::back_inserter(pictures_[extension]), [&](const Figure& figure) {
            return renderFigure(figure, {.styles = stylesOf(report_.figures), .title = figure.title}, format,
                                extension);
        });
    }
}

void StudyExport::writeReport(const std::filesystem::path& file) const {
    writeFileAtomically(file, htmlReport(store_, report_.plan, pictures_.at(".svg")));
}

std::vector<std::filesystem::path> StudyExport::writeAll(const std::filesystem::path& folder) const {
    std::vector<std::filesystem::path> files;
    const auto newFile = [&](const std::string& ending) {
        return files.emplace_back(folder / (report_.plan.name + ending));
    };
    for (const auto& [extension, pictures] : pictures_) {
        for (std::size_t index = 0; index < pictures.size(); ++index) {
            writeFileAtomically(newFile(concat("-", index + 1, extension)), pictures[index]);
        }
    }
    const StudyPlan plan = store_.withCheckedData(report_.plan);
    for (const auto& [format, ending] :
         {std::pair("csv", ".csv"), {"plotted", "-plotted.csv"}, {"markdown", ".md"}, {"latex", ".tex"}}) {
        writeFileAtomically(newFile(ending), exportTables(store_, plan, format));
    }
    writeReport(newFile(".html"));
    return files;
}

} // namespace statelens
