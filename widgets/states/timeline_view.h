#pragma once

#include "widgets/states/timeline_rows.h"

#include <QAbstractScrollArea>

namespace statelens {

/// Each entity's gold state over the steps, above a line for each run that is broken where the run is wrong. Only what
/// is in view is worked out, so a long or wide transcript costs no more to draw.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    TimelineView(Session& session, const StateGridModel& states);

    const std::vector<TimelineRow>& rows() const { return rows_; }
    /// The first step in view, and the one after the last.
    std::pair<std::size_t, std::size_t> visibleSteps() const;
    /// In the viewport.
    QRect cellRect(std::size_t step, std::size_t row) const;

signals:
    void visibleStepsChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void scrollContentsBy(int across, int down) override;

private:
    static constexpr int labelWidth = 178;

    void listRows();
    void addPredictedRows(std::size_t first, std::size_t end);
    void fitScrollBars();
    void followSelection();
    void select(std::size_t step, std::size_t row);
    std::optional<std::size_t> selectedRow() const;
    QString describe(std::size_t step, std::optional<std::size_t> row) const;
    /// These two give nothing outside the cells.
    std::optional<std::size_t> stepAt(const QPoint& point) const;
    std::optional<std::size_t> rowAt(const QPoint& point) const;

    int stepWidth() const;
    int headerHeight() const;
    int lineHeight() const;
    int rowHeight() const;
    QRectF lineOf(const QRect& cell, std::size_t line) const;

    void paintHeader(QPainter& painter) const;
    void paintLabels(QPainter& painter, std::size_t row) const;
    void paintMarks(QPainter& painter, std::size_t row) const;

    Session& session_;
    const StateGridModel& states_;
    std::vector<TimelineRow> rows_;
    std::set<TimelineRow> knownRows_;
    std::set<std::size_t> countedSteps_; ///< those that training and metrics use
    std::size_t lastRow_ = 0;            ///< tells which of the selected entity's rows is meant
    std::optional<StatePlace> followed_;
    bool isListed_ = false;
    Requests listing_;
};

} // namespace statelens
