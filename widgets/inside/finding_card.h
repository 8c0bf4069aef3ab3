#pragma once

#include "widgets/inside/map_view.h"
#include "widgets/parts/controls.h"
#include "widgets/parts/warnings_view.h"
#include "widgets/session/requests.h"

namespace statelens {

/// A finding's map under its title, with its summary, its warnings and the ways to export it.
class FindingCard : public QWidget {
    Q_OBJECT

public:
    FindingCard();

    void display(const Finding& finding);
    /// Says this in place of a finding.
    void clear(const QString& message);

signals:
    void failed(const QString& message);

private:
    void exportFigure();
    void exportTable();

    Finding finding_;
    QLabel* title_;
    QLabel* summary_;
    WarningsView* warnings_;
    MapView* map_;
    QLabel* cell_;
    QCheckBox* everyToken_;
    QWidget* exports_;
    Requests saving_{Requests::AtEnd::FinishesWaiting};
};

} // namespace statelens
