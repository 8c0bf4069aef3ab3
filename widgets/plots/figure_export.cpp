#include "widgets/plots/figure_export.h"

#include "studies/study_tables.h"
#include "support/files.h"
#include "widgets/parts/controls.h"
#include "widgets/plots/plot_style.h"

#include <QSvgGenerator>

namespace statelens {
namespace {

constexpr QSize size(600, 420);
constexpr int dotsPerInch = 96;

void paintVectors(QCustomPlot& plot, QPaintDevice& device) {
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    plot.toPainter(&painter, size.width(), size.height());
}

} // namespace

std::string renderFigure(const Figure& figure, const FigureLook& look, const std::string& extension) {
    QWidget page;
    page.setPalette(lightPalette());
    QCustomPlot& plot = *addStyledPlot(&page);
    layOutFigure(plot);
    drawFigure(plot, figure, look);
    for (int index = plot.graphCount(); index-- > 0;) {
        look.hidden.contains(plot.graph(index)->name().toStdString()) ? void(plot.graph(index)->removeFromLegend())
                                                                      : void();
    }
    fitAxes(plot, figure);

    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (asciiLower(extension) == ".png") {
        plot.toPixmap(size.width(), size.height(), 3).save(&bytes, "PNG");
    } else if (asciiLower(extension) == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setResolution(dotsPerInch);
        svg.setViewBox(QRect({}, size));
        svg.setTitle(qs(escapedHtml(figure.title)));
        paintVectors(plot, svg);
    } else if (asciiLower(extension) == ".pdf") {
        QPdfWriter pdf(&bytes);
        pdf.setResolution(dotsPerInch);
        pdf.setPageSize(QPageSize(QSizeF(size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({0, 0, 0, 0});
        pdf.setTitle(qs(figure.title));
        paintVectors(plot, pdf);
    } else {
        throw Error(concat("a figure is saved as .pdf, .svg or .png, and not as \"", extension, '"'));
    }
    return bytes.data().toStdString();
}

StudyExport::StudyExport(StageStore store, StudyReport report) : store_(std::move(store)), report_(std::move(report)) {
    for (const char* extension : {".pdf", ".svg", ".png"}) {
        std::ranges::transform(report_.figures, std::back_inserter(pictures_[extension]), [&](const Figure& figure) {
            return renderFigure(figure, {stylesOf(report_.figures)}, extension);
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
