#include "widgets/states/state_grid_model.h"

#include "evaluation/state_metrics.h"
#include "widgets/parts/controls.h"

#include <algorithm>
#include <set>

namespace statelens {

std::string describeFacts(const State& entityFacts) {
    if (entityFacts.size() == 1 && entityFacts.front().attribute == "contents") {
        return entityFacts.front().value;
    }
    std::vector<std::string> parts;
    std::ranges::transform(entityFacts, std::back_inserter(parts),
                           [](const Fact& fact) { return fact.attribute + ": " + fact.value; });
    return parts.empty() ? "no facts" : join(parts, "; ");
}

void StateGridModel::setTranscript(std::shared_ptr<const Transcript> transcript, std::string layer,
                                   std::vector<ShownRun> runs) {
    beginResetModel();
    transcript_ = std::move(transcript);
    layer_ = std::move(layer);
    runs_ = std::move(runs);
    entities_.clear();
    predictions_.assign(runs_.size(), {});
    tallies_.assign(runs_.size(), {});
    errors_.clear();
    endResetModel();
    emit stepChanged();
}

void StateGridModel::setStep(std::size_t step) {
    if (std::exchange(step_, step) != step) {
        emit stepChanged();
    }
}

void StateGridModel::addEntities(const std::vector<std::string>& entities) {
    const std::set<std::string> known(entities_.begin(), entities_.end());
    std::vector<std::string> added;
    std::ranges::copy_if(entities, std::back_inserter(added),
                         [&](const std::string& one) { return !known.contains(one); });
    if (!added.empty()) {
        beginInsertColumns({}, columnCount(), columnCount() + static_cast<int>(added.size()) - 1);
        entities_.insert(entities_.end(), added.begin(), added.end());
        endInsertColumns();
        emit stepChanged();
    }
}

void StateGridModel::addPredictions(std::size_t run, std::size_t firstStep, StateAnswers answers) {
    for (std::size_t step = firstStep; step < firstStep + answers.size(); ++step) {
        const auto [place, isNew] = predictions_.at(run).emplace(step, std::move(answers[step - firstStep]));
        const State best = place->second ? bestState(place->second->entities) : State();
        addEntities(entitiesOf(best));
        const State* gold = transcript_->steps.at(step).state(runs_[run].run.settings.layer);
        if (isNew && place->second && gold != nullptr) {
            // As in entity_accuracy, this counts the gold state's entities.
            const World& world = worldOf(*transcript_);
            const FactsByEntity predicted(best);
            for (const FactsByEntity annotated(*gold); const auto& [entity, facts] : annotated.all()) {
                tallies_[run].first += isEntityRight(world, entity, facts, predicted.of(entity)) == true ? 1 : 0;
                ++tallies_[run].second;
            }
            for (const std::string& entity : wrongEntities(world, *gold, best)) {
                errors_.emplace(step, entity);
            }
        }
    }
    emit dataChanged(index(static_cast<int>(firstStep), 0),
                     index(static_cast<int>(firstStep + answers.size()) - 1, columnCount() - 1));
    if (firstStep <= step_ && step_ < firstStep + answers.size()) {
        emit stepChanged();
    }
}

const StateAnswer* StateGridModel::answerAt(std::size_t run, std::size_t step) const {
    const auto found = predictions_.at(run).find(step);
    return found != predictions_[run].end() && found->second ? &*found->second : nullptr;
}

RunCell StateGridModel::runCell(std::size_t run, std::size_t step, const std::string& entity) const {
    RunCell cell{.isRead = hasPrediction(run, step)};
    const StateAnswer* answer = answerAt(run, step);
    if (answer == nullptr) {
        return cell;
    }
    const StatePrediction& prediction = answer->entities;
    if (const auto found = std::ranges::find(prediction, entity, &EntityPrediction::entity);
        found != prediction.end()) {
        cell.alternatives = found->alternatives;
    }
    cell.isUnreadable = answer->isUnreadable();
    cell.predicted = cell.alternatives.empty() ? State() : cell.alternatives.front().facts;
    if (const State* whole = transcript_->steps[step].state(runs_[run].run.settings.layer)) {
        const State gold = factsAbout(*whole, entity);
        cell.right = isEntityRight(worldOf(*transcript_), entity, gold, *cell.predicted);
        // What is not scored, such as a beaker's layer order, should not look like a difference.
        cell.predicted = cell.right.value_or(false) ? gold : cell.predicted;
    }
    return cell;
}

StateCell StateGridModel::cell(std::size_t step, const std::string& entity) const {
    constexpr std::size_t farthestBack = 200;
    StateCell cell;
    if (const State* gold = goldAt(step)) {
        cell.gold = factsAbout(*gold, entity);
        for (std::size_t earlier = step; earlier-- > step - std::min(step, farthestBack);) {
            if (const State* before = goldAt(earlier)) {
                cell.changed = factsAbout(*before, entity) != *cell.gold;
                break;
            }
        }
    }
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        cell.runs.push_back(runCell(run, step, entity));
    }
    return cell;
}

const State* StateGridModel::goldAt(std::size_t step) const {
    return transcript_ && step < transcript_->steps.size() ? transcript_->steps[step].state(layer_) : nullptr;
}

std::optional<State> StateGridModel::predictedAt(std::size_t run, std::size_t step) const {
    const StateAnswer* answer = answerAt(run, step);
    return answer != nullptr ? std::optional(bestState(answer->entities)) : std::nullopt;
}

QString StateGridModel::describeCell(const StateCell& cell) const {
    const bool hasGold = cell.gold && !cell.gold->empty();
    std::vector<std::string> lines{(cell.changed && runs_.empty() ? "Δ " : "") +
                                   (hasGold || cell.changed ? describeFacts(*cell.gold) : "")};
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        const RunCell& one = cell.runs[run];
        if (!one.isRead) {
            lines.push_back(runs_[run].letter + " … not read yet");
        } else if (one.isUnreadable && one.right) {
            lines.push_back(runs_[run].letter + " ✗ unreadable");
        } else if (one.right || !one.predicted.value_or(State()).empty()) {
            lines.push_back(runs_[run].letter +
                            (one.right == true ? " ✓" : (one.right ? " ✗ " : ": ") + describeFacts(*one.predicted)));
        }
    }
    return qs(join(lines, "\n")).trimmed();
}

int StateGridModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !transcript_ ? 0 : static_cast<int>(transcript_->steps.size());
}

int StateGridModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 1 + static_cast<int>(entities_.size());
}

QVariant StateGridModel::data(const QModelIndex& index, int role) const {
    if (role == Qt::BackgroundRole && index.column() > 0) {
        const StateCell one = cell(index.row(), entities_.at(index.column() - 1));
        return one.hasError()                 ? design::colour(Role::WrongTint)
               : one.changed && runs_.empty() ? design::colour(Role::NoteTint)
                                              : QVariant();
    }
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
        return {};
    }
    constexpr std::size_t longestText = 600;
    const QString text = index.column() == 0 ? qs(transcript_->steps.at(index.row()).text.substr(0, longestText))
                                             : describeCell(cell(index.row(), entities_.at(index.column() - 1)));
    return role == Qt::DisplayRole ? text : plainTip(text);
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
