#include "widgets/states/objects_view.h"

#include "widgets/parts/controls.h"

#include <QGraphicsSimpleTextItem>

namespace statelens {
namespace {

/// Where the line from the card's centre to the point leaves the card.
QPointF edgeTowards(const QRectF& card, const QPointF& point) {
    const QPointF way = point - card.center();
    return card.center() + way / std::max(2 * std::abs(way.x()) / card.width(), 2 * std::abs(way.y()) / card.height());
}

} // namespace

void ObjectsView::addState(const World& world, const State& state) {
    constexpr std::size_t mostDrawn = 600;
    if (state.size() > mostDrawn) {
        addName("", qs(concat(state.size(), " facts are too many to draw.")), 300);
        return;
    }
    const StateGraph graph = stateGraphOf(world, state);
    const double line = fontMetrics().height();
    double width = 56;
    std::map<std::size_t, double, std::greater<>> heights; // by level, from the top
    for (const GraphObject& object : graph.objects) {
        width = std::max<double>(width, fontMetrics().horizontalAdvance("✗AB " + qs(object.name)) + 22);
        for (const std::string& text : object.lines) {
            width = std::max<double>(width, fontMetrics().horizontalAdvance(qs(text)) + 16);
        }
        heights[object.level] =
            std::max(heights[object.level], line * static_cast<double>(object.lines.size() + 1) + 8);
    }
    width = std::min(width, 170.0);
    std::map<std::size_t, double> tops;
    double top = -12;
    for (const auto& [level, height] : heights) {
        tops[level] = std::exchange(top, top + height + line + 10);
    }
    const double pitch = width + (graph.relations.empty() ? 6 : 16);
    std::vector<QRectF> cards;
    for (const GraphObject& object : graph.objects) {
        addCard(object, cards.emplace_back(object.column * pitch, tops[object.level], width, heights[object.level]));
    }
    for (const GraphRelation& relation : graph.relations) {
        addArrow(cards[relation.from], cards[relation.to], qs(relation.label));
    }
}

void ObjectsView::addCard(const GraphObject& object, const QRectF& card) {
    QPainterPath outline;
    outline.addRoundedRect(card, 4, 4);
    const QPen pen = isWrong(object.name) ? QPen(design::colour(Role::Wrong), 2) : QPen(design::colour(Role::Ink));
    scene()->addPath(outline, pen, design::colour(Role::Page))->setData(entityKey, qs(object.name));
    QGraphicsSimpleTextItem* heading = addName(object.name, qs(object.name), card.width());
    QFont bold = heading->font();
    bold.setBold(true);
    heading->setFont(bold);
    QPointF place = card.topLeft() + QPointF(6, 4);
    heading->setPos(place);
    for (const std::string& text : object.lines) {
        place.ry() += fontMetrics().height();
        QGraphicsSimpleTextItem* item = addName("", qs(text), card.width());
        item->setData(entityKey, qs(object.name));
        item->setPos(place);
    }
}

void ObjectsView::addArrow(const QRectF& from, const QRectF& to, const QString& label) {
    const QColor ink = design::colour(Role::Ink);
    const QLineF direct(from.center(), to.center());
    // An arrow within a row arcs over the cards between its ends.
    const bool isLevel = std::abs(direct.dy()) < 1;
    const QPointF bend = direct.center() - QPointF(0, isLevel ? from.height() + 20 : 0);
    QPainterPath path(edgeTowards(from, bend));
    path.quadTo(bend, edgeTowards(to, bend));
    scene()->addPath(path, QPen(ink))->setZValue(-1);
    QLineF barb(path.pointAtPercent(1), path.pointAtPercent(0.9));
    barb.setLength(7);
    for (const double turn : {25, -50}) {
        barb.setAngle(barb.angle() + turn);
        scene()->addLine(barb, QPen(ink));
    }
    addName("", label, 140)->setPos(path.pointAtPercent(0.4) + QPointF(5, -fontMetrics().height() / 2.0));
}

} // namespace statelens
