#pragma once

#include "evaluation/state_readout.h"

#include <QAbstractTableModel>

namespace statelens {

/// One entity at one step.
struct StateCell {
    std::optional<State> gold; ///< absent where the step is not annotated
    bool changed = false;      ///< since the last annotated step
    std::optional<State> predicted;
    std::vector<StateAlternative> alternatives;
    std::optional<bool> right; ///< known where there are both
};

/// A transcript as a table: a row for each step, its text in the first column, and a column for each entity.
class StateGridModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Drops the predictions. A null transcript empties the table.
    void setTranscript(std::shared_ptr<const Transcript> transcript, std::string layer);
    void addPredictions(std::size_t firstStep, std::vector<StatePrediction> predictions);
    bool hasPrediction(std::size_t step) const { return predictions_.contains(step); }

    const std::vector<std::string>& entities() const { return entities_; }
    StateCell cell(std::size_t step, const std::string& entity) const;
    std::optional<State> goldAt(std::size_t step) const;
    std::optional<State> predictedAt(std::size_t step) const;
    /// Of the cells that have a gold state and a prediction: how many are right, and how many there are.
    std::pair<int, int> tally() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const Transcript> transcript_;
    std::string layer_;
    std::vector<std::string> entities_;
    std::map<std::size_t, StatePrediction> predictions_;
};

/// An entity's facts without its name, such as "location: chest".
QString describeFacts(const State& entityFacts);

} // namespace statelens
