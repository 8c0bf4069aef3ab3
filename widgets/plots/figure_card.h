#pragma once

#include "widgets/parts/controls.h"
#include "widgets/plots/figure_plot.h"
#include "widgets/session/requests.h"

namespace statelens {

/// A figure under its title, with the ways to enlarge it and to export it.
class FigureCard : public QWidget {
    Q_OBJECT

public:
    FigureCard();

    void display(const Figure& figure, const SeriesStyles& styles);

signals:
    void pointClicked(std::size_t series, std::size_t point);
    void failed(const QString& message);

private:
    void enlarge();
    void offerExport(const FigurePlot& shown);

    QLabel* title_;
    FigurePlot* plot_;
    Requests saving_{Requests::AtEnd::FinishesWaiting};
};

} // namespace statelens
