#include "widgets/states/rooms_view.h"

#include "widgets/parts/controls.h"

#include <QGraphicsItem>

namespace statelens {

using namespace textworld;

namespace {

constexpr double roomWidth = 190;
constexpr double passage = 44;

QString labelOf(const std::string& name, const std::string& condition) {
    return qs(condition.empty() ? name : name + " (" + condition + ")");
}

} // namespace

void RoomsView::addState(const World& /*world*/, const State& state) {
    const std::vector<PlanRoom> rooms = floorPlanOf(state);
    const double line = fontMetrics().height();
    double height = 3 * line;
    for (const PlanRoom& room : rooms) {
        height = std::max(height, line * static_cast<double>(room.items.size() + 2));
    }
    for (const PlanRoom& room : rooms) {
        const QRectF box(room.column * (roomWidth + passage), room.row * (height + passage), roomWidth, height);
        addRoom(room, box);
    }
}

void RoomsView::addRoom(const PlanRoom& room, const QRectF& box) {
    const QColor ink = design::colour(Role::Ink);
    const bool hasPlayer = std::ranges::count(room.items, player, &PlanItem::name) > 0;
    scene()->addRect(box, QPen(ink, hasPlayer ? 2 : 1, room.name.empty() ? Qt::DashLine : Qt::SolidLine),
                     hasPlayer ? design::colour(Role::Selected) : QBrush());
    if (hasPlayer) {
        keepInView(box.center());
    }
    QGraphicsSimpleTextItem* heading =
        addName(room.name, room.name.empty() ? "place not given" : qs(room.name), roomWidth);
    QFont bold = font();
    bold.setBold(true);
    heading->setFont(bold);
    QPointF place = box.topLeft() + QPointF(6, 4);
    heading->setPos(place);
    for (const PlanItem& item : room.items) {
        place.ry() += fontMetrics().height();
        addName(item.name, (item.depth > 0 ? "  ↳ " : "") + labelOf(item.name, item.condition), roomWidth)
            ->setPos(place);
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

        const QBrush fill = exit.condition == "open"     ? QBrush(design::colour(Role::Surface))
                            : exit.condition == "locked" ? design::colour(Role::Note)
                            : exit.condition.empty()     ? QBrush(ink, Qt::Dense4Pattern)
                                                         : ink;
        QGraphicsItem* door =
            scene()->addRect({middle - half, middle + half},
                             isWrong(exit.door) ? QPen(design::colour(Role::Wrong), 3) : QPen(ink), fill);
        door->setZValue(1);
        door->setData(entityKey, qs(exit.door));
        door->setToolTip(plainTip(labelOf(exit.door, exit.condition)));
    }
}

} // namespace statelens
