#pragma once

#include "interpret/map_drawing.h"

#include <QWidget>

class QSvgRenderer;

namespace statelens {

/// A finding's map, as high as its rows need. The pointer and the arrow keys choose a cell to be described.
class MapView : public QWidget {
    Q_OBJECT

public:
    MapView();

    void display(std::optional<Finding> finding);
    void setFolding(bool folds);
    /// Null while there is no finding.
    const MapDrawing* drawing() const { return drawing_ ? &*drawing_ : nullptr; }

signals:
    void cellChosen(const QString& description, const QRect& area);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void redraw();
    void choose(int row, int column);
    QRect areaOf(int row, int column) const;

    std::optional<Finding> finding_;
    std::optional<MapDrawing> drawing_;
    QSvgRenderer* renderer_;
    bool folds_ = true;
    std::optional<QPoint> chosen_; ///< a column and a row
};

} // namespace statelens
