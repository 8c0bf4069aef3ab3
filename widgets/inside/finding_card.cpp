#include "widgets/inside/finding_card.h"

#include "support/files.h"
#include "widgets/plots/export_dialog.h"

namespace statelens {

FindingCard::FindingCard()
    : title_(makeHeading({})), summary_(makeHint({}, "findingSummary")),
      warnings_(new WarningsView("findingWarnings", 2)), map_(new MapView), cell_(makeLabel({}, "mapCell")),
      everyToken_(makeCheckBox("Every token", "everyToken")) {
    title_->setObjectName("findingTitle");
    title_->setWordWrap(true);
    cell_->setWordWrap(false);
    cell_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPushButton* figure = makeLinkButton("Figure…", "exportMap");
    QPushButton* table = makeLinkButton("Table…", "exportMapTable");
    QHBoxLayout* footer = rowOf({cell_, everyToken_, figure, table});
    footer->setStretch(0, 1);
    exports_ = columnOf({footer}, 0);
    QScrollArea* scrolling = makeScrollArea(map_);
    scrolling->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setLayout(rowOf({makeCard(title_, columnOf({summary_, warnings_, scrolling, exports_}, 2))}));
    layout()->setContentsMargins(0, 0, 0, 0);

    connect(map_, &MapView::cellChosen, this, [this, scrolling](const QString& description, const QRect& area) {
        cell_->setText(description.simplified());
        scrolling->ensureVisible(area.center().x(), area.center().y(), 0, area.height() / 2);
    });
    connect(everyToken_, &QCheckBox::toggled, this, [this](bool showsAll) { map_->setFolding(!showsAll); });
    connect(figure, &QPushButton::clicked, this, &FindingCard::exportFigure);
    connect(table, &QPushButton::clicked, this, &FindingCard::exportTable);
    connect(&saving_, &Requests::failed, this, &FindingCard::failed);
    clear({});
}

void FindingCard::display(const Finding& finding) {
    constexpr qsizetype longestText = 500;
    finding_ = finding;
    title_->setText(qs(finding.title).simplified().left(longestText));
    summary_->setText(qs(finding.summary).simplified().left(2 * longestText));
    warnings_->display(finding.warnings);
    map_->display(finding);
    cell_->setText("Point at a cell, or use the arrow keys.");
    everyToken_->setVisible(finding.rowKind == "token");
    exports_->show();
}

void FindingCard::clear(const QString& message) {
    title_->clear();
    summary_->setText(message);
    warnings_->display({});
    map_->display(std::nullopt);
    exports_->hide();
}

void FindingCard::exportFigure() {
    const auto render = [finding = finding_](const std::string& title, const FigureFormat& format,
                                             const std::string& extension) {
        return renderMap(finding, title, format, extension);
    };
    showFigureExport(this, {finding_.title, finding_.warnings, render, true},
                     [this](const std::string& file, const std::string& bytes) {
                         saving_.ask([file, bytes](const Task&) { writeFileAtomically(file, bytes); });
                     });
}

void FindingCard::exportTable() {
    askWhereToSave(this, "map.csv", "Tables (*.csv)", [this, finding = finding_](const std::string& file) {
        saving_.ask([file, finding](const Task&) { writeFileAtomically(file, toCsv(tidyTable(finding))); });
    });
}

} // namespace statelens
