#include "widgets/plots/figure_card.h"

#include "support/files.h"
#include "widgets/plots/export_dialog.h"

namespace statelens {

FigureCard::FigureCard() : title_(makeHeading({})), plot_(new FigurePlot) {
    title_->setWordWrap(true);
    QPushButton* larger = makeLinkButton("Enlarge", "enlargeFigure");
    QPushButton* exporting = makeLinkButton("Export…", "exportFigure");
    setLayout(rowOf({makeCard(title_, plot_, columnOf({rowOf({larger, exporting})}, 0))}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(larger, &QPushButton::clicked, this, &FigureCard::enlarge);
    connect(exporting, &QPushButton::clicked, plot_, &FigurePlot::exportWanted);
    connect(plot_, &FigurePlot::exportWanted, this, [this] { offerExport(*plot_); });
    connect(plot_, &FigurePlot::pointClicked, this, &FigureCard::pointClicked);
    connect(&saving_, &Requests::failed, this, &FigureCard::failed);
}

void FigureCard::display(const Figure& figure, const SeriesStyles& styles) {
    title_->setText(qs(figure.title));
    plot_->display(figure, styles);
}

void FigureCard::enlarge() {
    auto* dialog = new QDialog(this);
    dialog->setWindowTitle(title_->text());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* large = new FigurePlot;
    large->display(plot_->figure(), plot_->look().styles);
    dialog->setLayout(rowOf({makeCard(makeHeading(title_->text()), large)}));
    dialog->resize(window()->size() * 0.9);
    connect(large, &FigurePlot::exportWanted, this, [this, large] { offerExport(*large); });
    connect(large, &FigurePlot::pointClicked, this, [this, dialog, large](std::size_t series, std::size_t point) {
        dialog->accept();
        // Results that have arrived since may have moved the point.
        if (large->figure() == plot_->figure()) {
            emit pointClicked(series, point);
        }
    });
    dialog->open();
}

void FigureCard::offerExport(const FigurePlot& shown) {
    const auto render = [figure = shown.figure(), look = shown.look()](
                            const std::string& title, const FigureFormat& format, const std::string& extension) {
        FigureLook titled = look;
        titled.title = title;
        return renderFigure(figure, titled, format, extension);
    };
    const ExportedFigure exported{shown.figure().title, shown.figure().warnings, render};
    showFigureExport(this, exported, [this](const std::string& file, const std::string& bytes) {
        saving_.ask([file, bytes](const Task&) { writeFileAtomically(file, bytes); });
    });
}

} // namespace statelens
