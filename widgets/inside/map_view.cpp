#include "widgets/inside/map_view.h"

#include "widgets/parts/controls.h"

#include <QKeyEvent>
#include <QPainter>
#include <QSvgRenderer>

namespace statelens {
namespace {

Rgb rgbOf(Role role) {
    const QColor colour = design::colour(role);
    return {colour.red(), colour.green(), colour.blue()};
}

} // namespace

MapView::MapView() : renderer_(new QSvgRenderer(this)) {
    setObjectName("map");
    setAccessibleName("The map");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

void MapView::display(std::optional<Finding> finding) {
    finding_ = std::move(finding);
    chosen_.reset();
    setAccessibleDescription({});
    redraw();
}

void MapView::setFolding(bool folds) {
    folds_ = folds;
    chosen_.reset();
    redraw();
}

void MapView::redraw() {
    constexpr int leastWidth = 200;
    drawing_.reset();
    if (finding_) {
        drawing_.emplace(*finding_, MapLook{.width = static_cast<double>(std::max(leastWidth, width())),
                                            .typeSize = static_cast<double>(QFontInfo(font()).pixelSize()),
                                            .fontFamily = font().family().toStdString(),
                                            .foldsQuietTokens = folds_,
                                            .surface = rgbOf(Role::Surface),
                                            .ink = rgbOf(Role::Ink),
                                            .quiet = rgbOf(Role::Quiet),
                                            .positive = rgbOf(Role::Accent),
                                            .negative = rgbOf(Role::Wrong)});
        renderer_->load(QByteArray::fromStdString(drawing_->svg()));
    }
    setMinimumHeight(drawing_ ? qCeil(drawing_->height()) : 0);
    update();
}

QRect MapView::areaOf(int row, int column) const {
    const MapBox box = drawing_.value().boxOf(row, column);
    return QRectF(box.left, box.top, box.width, box.height).toRect();
}

void MapView::choose(int row, int column) {
    if (!drawing_ || !finding_ || row < 0 || column < 0 || row >= std::ssize(drawing_->rows()) ||
        column >= std::ssize(finding_->columns) || chosen_ == QPoint(column, row)) {
        return;
    }
    chosen_ = QPoint(column, row);
    setAccessibleDescription(qs(describeCell(*finding_, drawing_->rows()[row], column)));
    emit cellChosen(accessibleDescription(), areaOf(row, column));
    update();
}

void MapView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), design::colour(Role::Surface));
    if (drawing_) {
        renderer_->render(&painter, QRectF(0, 0, drawing_->width(), drawing_->height()));
    }
    if (drawing_ && chosen_) {
        painter.setPen(QPen(design::colour(Role::Ink), hasFocus() ? 2 : 1));
        painter.drawRect(areaOf(chosen_->y(), chosen_->x()));
    }
}

void MapView::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) {
        redraw();
    }
}

void MapView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        redraw();
    }
}

void MapView::mouseMoveEvent(QMouseEvent* event) {
    if (drawing_) {
        const MapBox first = drawing_->boxOf(0, 0);
        choose(qFloor((event->position().y() - first.top) / first.height),
               qFloor((event->position().x() - first.left) / first.width));
    }
}

void MapView::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void MapView::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPoint> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    if (const auto move = moves.find(event->key()); move != moves.end()) {
        const QPoint next = chosen_ ? *chosen_ + move->second : QPoint();
        choose(next.y(), next.x());
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace statelens
