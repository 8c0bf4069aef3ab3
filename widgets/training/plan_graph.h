#pragma once

#include "studies/study_estimate.h"

#include <QGraphicsView>

namespace statelens {

/// A study's stages, each to the right of the one that it starts from. A box stands for one stage in all its seeds.
class PlanGraph : public QGraphicsView {
public:
    PlanGraph();

    /// `estimates` may be empty.
    void display(const StudyPlan& plan, const std::vector<StageStatus>& statuses,
                 const std::vector<StageEstimate>& estimates);

protected:
    void changeEvent(QEvent* event) override;

private:
    struct Node {
        std::string name;
        std::optional<std::size_t> parent;
        std::optional<std::size_t> stepsOf;
        std::size_t stages = 0;
        std::size_t done = 0;
        StageEstimate cost;
        QRectF box;
    };

    /// Places the node and all that starts from it, and gives the first row below them.
    int place(std::size_t node, int column, int row);
    void redraw();
    void addBox(const Node& node);

    std::vector<Node> nodes_;
};

} // namespace statelens
