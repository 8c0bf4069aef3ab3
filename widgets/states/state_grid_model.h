#pragma once

#include "widgets/session/session.h"

#include <QAbstractTableModel>

namespace statelens {

/// What one run makes of a cell.
struct RunCell {
    std::optional<State> predicted;
    std::vector<StateAlternative> alternatives;
    std::optional<bool> right; ///< known where there is gold too
    bool isUnreadable = false; ///< the run's whole answer at that step
};

/// One entity at one step.
struct StateCell {
    std::optional<State> gold; ///< absent where the step is not annotated
    bool changed = false;      ///< since the last annotated step
    std::vector<RunCell> runs;

    bool hasError() const { return std::ranges::count(runs, false, &RunCell::right) > 0; }
};

/// A transcript as a table: a row for each step, its text in the first column, and a column for each entity.
class StateGridModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Drops the predictions. A null transcript empties the table. Each run is held against the layer that it learned.
    void setTranscript(std::shared_ptr<const Transcript> transcript, std::string layer, std::vector<ShownRun> runs);
    void addEntities(const std::vector<std::string>& entities);
    void addPredictions(std::size_t run, std::size_t firstStep, StateAnswers answers);
    /// Whether the run has been asked about the step, though it may have had no answer.
    bool hasPrediction(std::size_t run, std::size_t step) const { return predictions_.at(run).contains(step); }

    /// Null until then, or if it had none.
    const StateAnswer* answerAt(std::size_t run, std::size_t step) const;

    const std::vector<ShownRun>& runs() const { return runs_; }
    const std::vector<std::string>& entities() const { return entities_; }
    StateCell cell(std::size_t step, const std::string& entity) const;
    const State* goldAt(std::size_t step) const;
    std::optional<State> predictedAt(std::size_t run, std::size_t step) const;
    /// Of the cells that have a gold state and the run's prediction: how many are right, and how many there are.
    std::pair<int, int> tally(std::size_t run) const { return tallies_.at(run); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    RunCell runCell(std::size_t run, std::size_t step, const std::string& entity) const;
    QString describeCell(const StateCell& cell) const;

    std::shared_ptr<const Transcript> transcript_;
    std::string layer_;
    std::vector<ShownRun> runs_;
    std::vector<std::string> entities_;
    std::vector<std::map<std::size_t, std::optional<StateAnswer>>> predictions_; ///< by run, then by step
    std::vector<std::pair<int, int>> tallies_;
};

/// An entity's facts without its name, such as "location: chest".
std::string describeFacts(const State& entityFacts);

} // namespace statelens
