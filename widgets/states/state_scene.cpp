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
    setMinimumSize(240, 110);
    setAccessibleName("The state, drawn");
    connect(&session.selection(), &SelectionModel::changed, this, &StateScene::refresh);
    connect(&model, &StateGridModel::stepChanged, this, &StateScene::refresh);
    hide();
}

void StateScene::drawRun(std::optional<std::size_t> run) {
    drawnRun_ = run;
    refresh();
}

void StateScene::refresh() {
    scene()->clear();
    setVisible(model_.transcript() && draws(worldOf(*model_.transcript())));
    if (isHidden()) {
        return;
    }
    centre_ = {};
    std::optional<State> state;
    if (drawnRun_ && *drawnRun_ < model_.runs().size()) {
        state = model_.predictedAt(*drawnRun_, model_.step());
    } else if (const State* gold = model_.goldAt(model_.step())) {
        state = *gold;
    }
    if (state) {
        addState(worldOf(*model_.transcript()), *state);
    } else {
        addName("", drawnRun_ ? "The run has given no state here yet." : "This step has no gold state.", 400);
    }
    setSceneRect(scene()->itemsBoundingRect().adjusted(-6, -6, 6, 6));
    fit();
}

void StateScene::keepInView(const QPointF& place) {
    centre_ = place;
}

QGraphicsSimpleTextItem* StateScene::addName(const std::string& entity, const QString& text, double width) {
    const QString wrong = runsWrongAbout(entity);
    const bool isMarked = !wrong.isEmpty();
    QFont face = font();
    face.setUnderline(!entity.empty() && entity == session_.selection().entity());
    QGraphicsSimpleTextItem* item =
        scene()->addSimpleText(fontMetrics().elidedText((isMarked ? "✗" + wrong + " " : "") + text, Qt::ElideMiddle,
                                                        static_cast<int>(width) - 14),
                               face);
    item->setBrush(isMarked ? design::colour(Role::Wrong) : design::colour(Role::Ink));
    item->setData(entityKey, qs(entity));
    item->setToolTip(plainTip(text.trimmed()));
    return item;
}

QString StateScene::runsWrongAbout(const std::string& entity) const {
    QString letters;
    const StateCell cell = model_.cell(model_.step(), entity);
    for (std::size_t run = 0; run < cell.runs.size(); ++run) {
        if (cell.runs[run].right == false && drawnRun_.value_or(run) == run) {
            letters += qs(model_.runs()[run].letter);
        }
    }
    return letters;
}

void StateScene::changeEvent(QEvent* event) {
    QGraphicsView::changeEvent(event);
    if (isThemeChange(*event) && !isHidden()) {
        refresh();
    }
}

void StateScene::fit() {
    // A drawing too large to read whole is scrolled instead.
    const QSizeF room = maximumViewportSize();
    const double scale =
        std::clamp(std::min(room.width() / sceneRect().width(), room.height() / sceneRect().height()) * 0.99, 0.8, 1.0);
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
        session_.selection().selectCell(session_.selection().step(), entity);
    }
}

} // namespace statelens
