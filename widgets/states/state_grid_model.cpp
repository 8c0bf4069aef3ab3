#include "widgets/states/state_grid_model.h"

#include "evaluation/state_metrics.h"
#include "widgets/parts/controls.h"

#include <algorithm>

namespace statelens {
namespace {

QString describeCell(const StateCell& cell) {
    if (!cell.predicted) {
        return cell.gold && !cell.gold->empty() ? describeFacts(*cell.gold) : QString();
    }
    if (cell.predicted->empty() && (!cell.gold || cell.gold->empty())) {
        return {};
    }
    if (cell.right.value_or(false)) {
        return "✓ " + describeFacts(*cell.predicted);
    }
    return cell.gold ? "✗ " + describeFacts(*cell.predicted) + "\ngold: " + describeFacts(*cell.gold)
                     : "predicted: " + describeFacts(*cell.predicted);
}

QVariant backgroundOf(const StateCell& cell) {
    if (cell.right) {
        return *cell.right ? QVariant() : colours::faint(colours::wrong, 60);
    }
    return cell.changed ? colours::faint(colours::changed) : QVariant();
}

} // namespace

QString describeFacts(const State& entityFacts) {
    if (entityFacts.size() == 1 && entityFacts.front().attribute == "contents") {
        return qs(entityFacts.front().value);
    }
    QStringList parts;
    for (const Fact& fact : entityFacts) {
        parts.append(qs(fact.attribute + ": " + fact.value));
    }
    return parts.isEmpty() ? "no facts" : parts.join("; ");
}

void StateGridModel::setTranscript(std::shared_ptr<const Transcript> transcript, std::string layer) {
    beginResetModel();
    transcript_ = std::move(transcript);
    layer_ = std::move(layer);
    entities_ = transcript_ ? entitiesOf(*transcript_, layer_) : std::vector<std::string>();
    predictions_.clear();
    endResetModel();
}

void StateGridModel::addPredictions(std::size_t firstStep, std::vector<StatePrediction> predictions) {
    for (StatePrediction& prediction : predictions) {
        for (const EntityPrediction& one : prediction) {
            if (std::ranges::count(entities_, one.entity) == 0) {
                beginInsertColumns({}, columnCount(), columnCount());
                entities_.push_back(one.entity);
                endInsertColumns();
            }
        }
        predictions_[firstStep++] = std::move(prediction);
    }
    emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

StateCell StateGridModel::cell(std::size_t step, const std::string& entity) const {
    StateCell cell;
    if (!transcript_ || step >= transcript_->steps.size()) {
        return cell;
    }
    if (const State* gold = transcript_->steps[step].state(layer_)) {
        cell.gold = factsAbout(*gold, entity);
        for (std::size_t earlier = step; earlier-- > 0;) {
            if (const State* before = transcript_->steps[earlier].state(layer_)) {
                cell.changed = factsAbout(*before, entity) != *cell.gold;
                break;
            }
        }
    }
    if (const auto prediction = predictions_.find(step); prediction != predictions_.end()) {
        const auto found = std::ranges::find(prediction->second, entity, &EntityPrediction::entity);
        if (found != prediction->second.end()) {
            cell.alternatives = found->alternatives;
        }
        cell.predicted = cell.alternatives.empty() ? State() : cell.alternatives.front().facts;
        if (cell.gold && !(cell.gold->empty() && cell.predicted->empty())) {
            cell.right = isEntityRight(worldNamed(transcript_->domain), *cell.gold, *cell.predicted, entity);
            // What is not scored, such as a beaker's layer order, should not look like a difference.
            cell.predicted = *cell.right ? cell.gold : cell.predicted;
        }
    }
    return cell;
}

std::optional<State> StateGridModel::goldAt(std::size_t step) const {
    const State* gold =
        transcript_ && step < transcript_->steps.size() ? transcript_->steps[step].state(layer_) : nullptr;
    return gold != nullptr ? std::optional(*gold) : std::nullopt;
}

std::optional<State> StateGridModel::predictedAt(std::size_t step) const {
    return hasPrediction(step) ? std::optional(bestState(predictions_.at(step))) : std::nullopt;
}

std::pair<int, int> StateGridModel::tally() const {
    std::pair<int, int> counts;
    for (const auto& entry : predictions_) {
        for (const std::string& entity : entities_) {
            const std::optional<bool> right = cell(entry.first, entity).right;
            counts.first += right.value_or(false) ? 1 : 0;
            counts.second += right ? 1 : 0;
        }
    }
    return counts;
}

int StateGridModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !transcript_ ? 0 : static_cast<int>(transcript_->steps.size());
}

int StateGridModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 1 + static_cast<int>(entities_.size());
}

QVariant StateGridModel::data(const QModelIndex& index, int role) const {
    if (role == Qt::BackgroundRole && index.column() > 0) {
        return backgroundOf(cell(index.row(), entities_.at(index.column() - 1)));
    }
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
        return {};
    }
    constexpr int longestText = 2000;
    const QString text = index.column() == 0 ? qs(transcript_->steps.at(index.row()).text)
                                             : describeCell(cell(index.row(), entities_.at(index.column() - 1)));
    return role == Qt::DisplayRole ? text.left(longestText) : plainTip(text);
}

QVariant StateGridModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || section < 0 || (orientation == Qt::Horizontal && section >= columnCount())) {
        return {};
    }
    if (orientation == Qt::Vertical) {
        return section;
    }
    return section == 0 ? "Step" : qs(entities_[section - 1]);
}

} // namespace statelens
