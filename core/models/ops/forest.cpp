#include "models/ops/forest.h"

namespace statelens {
namespace {

class ForestPlanner {
public:
    ForestPlanner(const Forest& forest, const ForestView& view)
        : forest_(forest), view_(view), placeOfNode_(forest.size(), -1) {}

    void addQuery(Forest::Node node) {
        findVisible(node);
        if (!joinsLastSegment()) {
            plan_.segments.push_back({std::ssize(keys_.queryPositions), 0, std::ssize(keys_.rows), 0});
            mostVisible_ = 0;
        }
        Segment& segment = plan_.segments.back();
        const std::uint64_t ownBit = 1ULL << segment.queryCount;
        for (auto place = segment.keyBegin; place < std::ssize(keys_.rows); ++place) {
            keys_.hiddenFrom[place] |= ownBit;
        }
        for (auto key = visible_.rbegin(); key != visible_.rend(); ++key) {
            if (placeOfNode_[*key] >= segment.keyBegin) {
                keys_.hiddenFrom[placeOfNode_[*key]] &= ~ownBit;
                continue;
            }
            placeOfNode_[*key] = std::ssize(keys_.rows);
            keys_.rows.push_back(*key);
            keys_.positions.push_back(forest_.positions[*key]);
            keys_.hiddenFrom.push_back(ownBit - 1); // The segment's earlier queries do not see it.
            ++segment.keyCount;
        }
        ++segment.queryCount;
        keys_.queryPositions.push_back(forest_.positions[node]);
        mostVisible_ = std::max(mostVisible_, std::ssize(visible_));
    }

    AttentionPlan finish() {
        plan_.forest = std::make_shared<ForestKeys>(std::move(keys_));
        return std::move(plan_);
    }

private:
    void findVisible(Forest::Node node) {
        visible_.clear();
        for (auto key = node; key != Forest::noParent; key = forest_.parents[key]) {
            if (view_.window == 0 || forest_.positions[node] - forest_.positions[key] < view_.window) {
                visible_.push_back(key);
            }
        }
    }

    /// Each query of a segment is computed against all of its keys, so those must stay few more than one query sees.
    bool joinsLastSegment() const {
        if (plan_.segments.empty() || plan_.segments.back().queryCount == view_.mostQueries) {
            return false;
        }
        const Segment& segment = plan_.segments.back();
        const auto added =
            std::ranges::count_if(visible_, [&](Forest::Node key) { return placeOfNode_[key] < segment.keyBegin; });
        const auto needed = std::max(mostVisible_, std::ssize(visible_));
        return segment.keyCount + added <= needed + needed / 4 + cpu::queryBlock;
    }

    const Forest& forest_;
    ForestView view_;
    AttentionPlan plan_;
    ForestKeys keys_;
    std::vector<std::int64_t> placeOfNode_; ///< its last among the keys
    std::vector<Forest::Node> visible_;     ///< to the query in hand, itself first
    std::int64_t mostVisible_ = 0;          ///< to one query of the last segment
};

} // namespace

Forest::Node Forest::add(Node parent) {
    positions.push_back(positionAfter(parent));
    parents.push_back(parent);
    return size() - 1;
}

std::vector<Forest::Node> Forest::pathTo(Node node) const {
    std::vector<Node> path;
    for (; node != noParent; node = parents[node]) {
        path.push_back(node);
    }
    std::ranges::reverse(path);
    return path;
}

AttentionPlan planForest(const Forest& forest, Forest::Node first, Forest::Node end, const ForestView& view) {
    ForestPlanner planner(forest, view);
    for (auto node = first; node < end; ++node) {
        planner.addQuery(node);
    }
    return planner.finish();
}

} // namespace statelens
