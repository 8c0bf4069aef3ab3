#include "widgets/training/plan_graph.h"

#include "widgets/parts/controls.h"

#include <QGraphicsSimpleTextItem>

namespace statelens {
namespace {

constexpr double nodeWidth = 168;
constexpr double nodeGap = 22;

std::string nameWithoutSeed(const StagePlan& stage) {
    return stage.name.substr(0, stage.name.rfind(", seed "));
}

} // namespace

PlanGraph::PlanGraph() {
    setObjectName("planGraph");
    setAccessibleName("The plan as a graph. The next tab has it as a table.");
    setScene(new QGraphicsScene(this));
    setRenderHint(QPainter::Antialiasing);
    setDragMode(ScrollHandDrag);
    setAlignment(Qt::AlignLeft | Qt::AlignTop);
}

void PlanGraph::display(const StudyPlan& plan, const std::vector<StageStatus>& statuses,
                        const std::vector<StageEstimate>& estimates) {
    nodes_.clear();
    std::map<std::string, std::size_t> nodeOfStage;
    const auto nodeOf = [&](const std::string& key) {
        return key.empty() ? std::nullopt : std::optional(nodeOfStage.at(key));
    };
    std::map<std::pair<std::string, std::optional<std::size_t>>, std::size_t> byNameAndParent;
    for (std::size_t index = 0; index < plan.stages.size(); ++index) {
        const StagePlan& stage = plan.stages[index];
        const auto [entry, isNew] =
            byNameAndParent.try_emplace({nameWithoutSeed(stage), nodeOf(stage.parent)}, nodes_.size());
        if (isNew) {
            nodes_.push_back({nameWithoutSeed(stage), nodeOf(stage.parent), nodeOf(stage.stepsOf)});
        }
        nodeOfStage[stage.key] = entry->second;
        Node& node = nodes_[entry->second];
        node.stages += 1;
        node.done += statuses.at(index).state == StageState::Done ? 1 : 0;
        if (!estimates.empty()) {
            node.cost.seconds += estimates[index].seconds;
            node.cost.bytes += estimates[index].bytes;
        }
    }
    int row = 0;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        if (!nodes_[node].parent) {
            row = place(node, 0, row);
        }
    }
    redraw();
}

int PlanGraph::place(std::size_t node, int column, int row) {
    const double height = 3 * fontMetrics().height() + 6;
    nodes_[node].box = {column * (nodeWidth + nodeGap), row * (height + 6), nodeWidth, height};
    int below = row;
    for (std::size_t child = node + 1; child < nodes_.size(); ++child) {
        if (nodes_[child].parent == node) {
            below = place(child, column + 1, below);
        }
    }
    return std::max(below, row + 1);
}

void PlanGraph::changeEvent(QEvent* event) {
    QGraphicsView::changeEvent(event);
    if (isThemeChange(*event)) {
        redraw();
    }
}

void PlanGraph::redraw() {
    scene()->clear();
    for (const Node& node : nodes_) {
        if (node.parent) {
            const QRectF& from = nodes_[*node.parent].box;
            QPainterPath path({from.right(), from.center().y()});
            path.lineTo(from.right() + nodeGap / 2, from.center().y());
            path.lineTo(from.right() + nodeGap / 2, node.box.center().y());
            path.lineTo(node.box.left(), node.box.center().y());
            scene()->addPath(path, QPen(design::colour(Role::Control), 1.2));
        }
        addBox(node);
    }
    if (nodes_.empty()) {
        scene()
            ->addSimpleText("Once the form is complete, its stages are drawn here.")
            ->setBrush(design::colour(Role::Quiet));
    }
    setSceneRect(scene()->itemsBoundingRect().adjusted(-8, -8, 8, 8));
}

void PlanGraph::addBox(const Node& node) {
    const bool isDone = node.done == node.stages;
    std::string size = node.stages == 1 ? "1 stage" : concat(node.stages, " stages");
    if (node.cost.seconds > 0) {
        size = concat(node.stages, "× · ", formatDuration(node.cost.seconds), " · ", formatBytes(node.cost.bytes));
    } else if (node.done > 0) {
        size += isDone ? ", done" : concat(", ", node.done, " done");
    }
    const QString name = qs(node.name);
    QPainterPath outline;
    outline.addRoundedRect(node.box, 5, 5);
    QGraphicsItem* box = scene()->addPath(outline, QPen(design::colour(isDone ? Role::Line : Role::Accent)),
                                          design::colour(isDone ? Role::Page : Role::Selected));
    box->setToolTip(plainTip(qs(concat(
        node.name, "\n", size, node.stepsOf ? "\nIt takes as many steps as " + nodes_[*node.stepsOf].name : ""))));
    const QFont small = design::font(TypeSize::Small);
    QPointF corner = node.box.topLeft() + QPointF(6, 3);
    Role ink = Role::Ink;
    for (const QString& line : {name.section(", ", 0, 0), name.section(", ", 1), qs(size)}) {
        auto* text = new QGraphicsSimpleTextItem(
            QFontMetrics(small).elidedText(line, Qt::ElideMiddle, static_cast<int>(nodeWidth) - 12), box);
        text->setFont(small);
        text->setBrush(design::colour(std::exchange(ink, Role::Quiet)));
        text->setPos(corner);
        corner.ry() += fontMetrics().height();
    }
}

} // namespace statelens
