#include "widgets/states/rooms_view.h"

#include "widgets/parts/controls.h"

#include <QGraphicsItem>
#include <QMouseEvent>

namespace statelens {

using namespace textworld;

namespace {

constexpr double roomWidth = 168;
constexpr double passage = 44;
constexpr int entityKey = 0;

QString labelOf(const std::string& name, const std::string& condition) {
    return qs(condition.empty() ? name : name + " (" + condition + ")");
}

} // namespace

RoomsView::RoomsView(Session& session, const StateGridModel& model, const QString& name)
    : session_(session), model_(model) {
    setObjectName(name);
    setScene(new QGraphicsScene(this));
    setRenderHint(QPainter::Antialiasing);
    setDragMode(ScrollHandDrag);
    setMinimumSize(360, 150);
    connect(&session, &Session::selectionChanged, this, &RoomsView::refresh);
    connect(&model, &StateGridModel::modelReset, this, &RoomsView::refresh);
    connect(&model, &StateGridModel::dataChanged, this, &RoomsView::refresh);
    hide();
}

void RoomsView::refresh() {
    scene()->clear();
    setVisible(session_.transcript() && session_.transcript()->domain == domainName);
    if (isHidden()) {
        return;
    }
    const std::size_t step = session_.selection().step;
    const State* gold = model_.goldAt(step);
    drawnRun_.reset();
    double left = gold != nullptr ? addPlan(*gold, model_.runs().empty() ? "" : "Gold", 0) + 3 * passage : 0;
    for (drawnRun_ = 0; *drawnRun_ < model_.runs().size(); ++*drawnRun_) {
        if (const auto predicted = model_.predictedAt(*drawnRun_, step)) {
            left = addPlan(*predicted, qs(model_.runs()[*drawnRun_].title()), left) + 3 * passage;
        }
    }
    setSceneRect(scene()->itemsBoundingRect().adjusted(-6, -6, 6, 6));
    fit();
}

double RoomsView::addPlan(const State& state, const QString& title, double left) {
    const std::vector<PlanRoom> rooms = floorPlanOf(state);
    const double line = fontMetrics().height();
    double height = 3 * line;
    for (const PlanRoom& room : rooms) {
        height = std::max(height, line * static_cast<double>(room.items.size() + 2));
    }
    addName("", title)->setPos(left, -passage - line);
    double right = left + roomWidth;
    for (const PlanRoom& room : rooms) {
        const QRectF box(left + room.column * (roomWidth + passage), room.row * (height + passage), roomWidth, height);
        addRoom(room, box);
        right = std::max(right, box.right());
    }
    return right;
}

void RoomsView::addRoom(const PlanRoom& room, const QRectF& box) {
    const QColor ink = palette().color(QPalette::Text);
    const bool hasPlayer = std::ranges::count(room.items, player, &PlanItem::name) > 0;
    scene()->addRect(box, QPen(ink, hasPlayer ? 2 : 1, room.name.empty() ? Qt::DashLine : Qt::SolidLine),
                     hasPlayer ? colours::faint(colours::ofSeries(0), 28) : QBrush());
    playerPlace_ = hasPlayer && !drawnRun_ ? box.center() : playerPlace_;
    QGraphicsSimpleTextItem* heading = addName(room.name, room.name.empty() ? "place not given" : qs(room.name));
    QFont bold = font();
    bold.setBold(true);
    heading->setFont(bold);
    QPointF place = box.topLeft() + QPointF(6, 4);
    heading->setPos(place);
    for (const PlanItem& item : room.items) {
        place.ry() += fontMetrics().height();
        addName(item.name, (item.depth > 0 ? "  ↳ " : "") + labelOf(item.name, item.condition))->setPos(place);
    }
    for (const PlanExit& exit : room.exits) {
        const QPointF way = std::array<QPointF, 4>{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}}.at(exit.direction);
        const QPointF wall = box.center() + QPointF(way.x() * box.width(), way.y() * box.height()) / 2;
        const QPointF middle = wall + way * passage / 2;
        scene()->addLine({wall, middle}, QPen(ink, 1.5));
        if (exit.door.empty()) {
            continue;
        }
        // An open door is hollow, a closed one solid, and a locked one solid and amber.
        const QPointF half = QPointF(std::abs(way.y()), std::abs(way.x())) * 8 + QPointF(3, 3);

        const QBrush fill = exit.condition == "open"     ? palette().base()
                            : exit.condition == "locked" ? colours::changed
                            : exit.condition.empty()     ? QBrush(ink, Qt::Dense4Pattern)
                                                         : ink;
        QGraphicsItem* door = scene()->addRect({middle - half, middle + half},
                                               isWrong(exit.door) ? QPen(colours::wrong, 3) : QPen(ink), fill);
        door->setZValue(1);
        door->setData(entityKey, qs(exit.door));
        door->setToolTip(plainTip(labelOf(exit.door, exit.condition)));
    }
}

QGraphicsSimpleTextItem* RoomsView::addName(const std::string& entity, const QString& text) {
    const bool isMarked = isWrong(entity);
    QFont face = font();
    face.setUnderline(!entity.empty() && entity == session_.selection().entity);
    QGraphicsSimpleTextItem* item = scene()->addSimpleText(
        fontMetrics().elidedText((isMarked ? "✗ " : "") + text, Qt::ElideMiddle, static_cast<int>(roomWidth) - 14),
        face);
    item->setBrush(isMarked ? colours::wrong : palette().color(QPalette::Text));
    item->setData(entityKey, qs(entity));
    item->setToolTip(plainTip(text.trimmed()));
    return item;
}

bool RoomsView::isWrong(const std::string& entity) const {
    return drawnRun_ && model_.cell(session_.selection().step, entity).runs.at(*drawnRun_).right == false;
}

void RoomsView::changeEvent(QEvent* event) {
    QGraphicsView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && isVisible()) {
        refresh();
    }
}

void RoomsView::fit() {
    // A map too large to read whole is scrolled instead.
    const QSizeF room = maximumViewportSize();
    const double scale =
        std::clamp(std::min(room.width() / sceneRect().width(), room.height() / sceneRect().height()) * 0.99, 0.6, 1.0);
    setTransform(QTransform::fromScale(scale, scale));
    centerOn(playerPlace_);
}

void RoomsView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    fit();
}

void RoomsView::mousePressEvent(QMouseEvent* event) {
    const QGraphicsItem* item = itemAt(event->pos());
    const std::string entity = item != nullptr ? item->data(entityKey).toString().toStdString() : "";
    if (entity.empty()) {
        QGraphicsView::mousePressEvent(event);
    } else {
        session_.selectCell(session_.selection().step, entity);
    }
}

} // namespace statelens
