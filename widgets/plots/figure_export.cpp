#include "widgets/plots/figure_export.h"

#include "studies/study_tables.h"
#include "support/files.h"
#include "widgets/parts/controls.h"
#include "widgets/plots/plot_style.h"

#include "studies/html_report.h"
#include "widgets/plots/figure_labels.h"
#include <QSvgGenerator>

namespace statelens {
namespace {

/// A plot is laid out in these units, whatever it is saved as.
constexpr int dotsPerInch = 96;

void paintVectors(QCustomPlot& plot, QPaintDevice& device, const QSize& size) {
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    plot.toPainter(&painter, size.width(), size.height());
}

void savePng(QCustomPlot& plot, QIODevice& file, const QSize& size, int pixelsPerInch) {
    constexpr double inchesPerMetre = 39.3701;
    QImage picture =
        plot.toPixmap(size.width(), size.height(), static_cast<double>(pixelsPerInch) / dotsPerInch).toImage();
    picture.setDotsPerMeterX(qRound(pixelsPerInch * inchesPerMetre));
    picture.setDotsPerMeterY(picture.dotsPerMeterX());
    picture.save(&file, "PNG");
}

} // namespace

std::string renderFigure(const Figure& figure, FigureLook look, const FigureFormat& format,
                         const std::string& extension) {
    constexpr double pointsPerInch = 72;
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
    if (asciiLower(extension) == ".png") {
        savePng(plot, bytes, size, format.pixelsPerInch);
    } else if (asciiLower(extension) == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setResolution(dotsPerInch);
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        svg.setTitle(qs(escapedHtml(figure.title)));
        paintVectors(plot, svg, size);
    } else if (asciiLower(extension) == ".pdf") {
        QPdfWriter pdf(&bytes);
        pdf.setResolution(dotsPerInch);
        pdf.setPageSize(QPageSize(QSizeF(size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({0, 0, 0, 0});
        pdf.setTitle(qs(figure.title));
        paintVectors(plot, pdf, size);
    } else {
        throw Error(concat("a figure is saved as .pdf, .svg or .png, and not as \"", extension, '"'));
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
