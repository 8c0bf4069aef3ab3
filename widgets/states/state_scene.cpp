#include "widgets/states/state_scene.h"

#include "widgets/parts/controls.h"

#include <QGraphicsSimpleTextItem>
#include <QMouseEvent>

namespace statelens {

StateScene::StateScene(Session& session, const StateGridModel& model, const QString& name)
    : session_(session), model_(model) {
    setObjectName(name);
    setScene(new QGraphicsScene(this));
    setRenderHint(QPainter::Antialiasing);
    setDragMode(ScrollHandDrag);
    setMinimumSize(360, 150);
    connect(&session, &Session::selectionChanged, this, &StateScene::refresh);
    connect(&model, &StateGridModel::modelReset, this, &StateScene::refresh);
    connect(&model, &StateGridModel::dataChanged, this, &StateScene::refresh);
    hide();
}

void StateScene::refresh() {
    constexpr double gap = 60;
    scene()->clear();
    setVisible(session_.transcript() && draws(worldOf(*session_.transcript())));
    if (isHidden()) {
        return;
    }
    const std::size_t step = session_.selection().step;
    double left = 0;
    const auto add = [&](const State& state, const QString& title) {
        addName("", title, 200)->setPos(left, -20 - fontMetrics().height());
        left = addState(worldOf(*session_.transcript()), state, left) + gap;
    };
    drawnRun_.reset();
    centre_ = {};
    if (const State* gold = model_.goldAt(step)) {
        add(*gold, model_.runs().empty() ? "" : "Gold");
    }
    for (drawnRun_ = 0; *drawnRun_ < model_.runs().size(); ++*drawnRun_) {
        if (const auto predicted = model_.predictedAt(*drawnRun_, step)) {
            add(*predicted, qs(model_.runs()[*drawnRun_].title()));
        }
    }
    setSceneRect(scene()->itemsBoundingRect().adjusted(-6, -6, 6, 6));
    fit();
}

void StateScene::keepInView(const QPointF& place) {
    centre_ = drawnRun_ ? centre_ : place;
}

QGraphicsSimpleTextItem* StateScene::addName(const std::string& entity, const QString& text, double width) {
    const bool isMarked = isWrong(entity);
    QFont face = font();
    face.setUnderline(!entity.empty() && entity == session_.selection().entity);
    QGraphicsSimpleTextItem* item = scene()->addSimpleText(
        fontMetrics().elidedText((isMarked ? "✗ " : "") + text, Qt::ElideMiddle, static_cast<int>(width) - 14), face);
    item->setBrush(isMarked ? colours::wrong : palette().color(QPalette::Text));
    item->setData(entityKey, qs(entity));
    item->setToolTip(plainTip(text.trimmed()));
    return item;
}

bool StateScene::isWrong(const std::string& entity) const {
    return drawnRun_ && model_.cell(session_.selection().step, entity).runs.at(*drawnRun_).right == false;
}

void StateScene::changeEvent(QEvent* event) {
    QGraphicsView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && isVisible()) {
        refresh();
    }
}

void StateScene::fit() {
    // A drawing too large to read whole is scrolled instead.
    const QSizeF room = maximumViewportSize();
    const double scale =
        std::clamp(std::min(room.width() / sceneRect().width(), room.height() / sceneRect().height()) * 0.99, 0.6, 1.0);
    setTransform(QTransform::fromScale(scale, scale));
    centerOn(centre_);
}

void StateScene::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    fit();
}

void StateScene::mousePressEvent(QMouseEvent* event) {
    const QGraphicsItem* item = itemAt(event->pos());
    const std::string entity = item != nullptr ? item->data(entityKey).toString().toStdString() : "";
    if (entity.empty()) {
        QGraphicsView::mousePressEvent(event);
    } else {
        session_.selectCell(session_.selection().step, entity);
    }
}

} // namespace statelens
