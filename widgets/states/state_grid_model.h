#pragma once

#include "widgets/session/session.h"

#include <QAbstractTableModel>
#include <set>

namespace statelens {

/// What one run makes of a cell.
struct RunCell {
    std::optional<State> predicted;
    std::vector<StateAlternative> alternatives;
    bool isRead = false;       ///< the run has been asked about the step, though it may have had no answer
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

/// A step and an entity.
using StatePlace = std::pair<std::size_t, std::string>;

/// A transcript's gold states and the runs' answers, which the timeline, the grid and the pictures all draw from. As a
/// table it has a row for each step, its text in the first column, and a column for each entity.
class StateGridModel : public QAbstractTableModel {
    Q_OBJECT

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

    /// The one that the pictures draw.
    void setStep(std::size_t step);
    std::size_t step() const { return step_; }

    const std::shared_ptr<const Transcript>& transcript() const { return transcript_; }
    const std::string& layer() const { return layer_; }
    std::size_t stepCount() const { return transcript_ ? transcript_->steps.size() : 0; }
    std::size_t stepsRead(std::size_t run) const { return predictions_.at(run).size(); }
    /// Where any run is wrong, among the steps that have been read.
    const std::set<StatePlace>& errors() const { return errors_; }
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

signals:
    /// The step or what is known of it has changed.
    void stepChanged();

private:
    RunCell runCell(std::size_t run, std::size_t step, const std::string& entity) const;
    QString describeCell(const StateCell& cell) const;

    std::shared_ptr<const Transcript> transcript_;
    std::string layer_;
    std::vector<ShownRun> runs_;
    std::vector<std::string> entities_;
    std::vector<std::map<std::size_t, std::optional<StateAnswer>>> predictions_; ///< by run, then by step
    std::vector<std::pair<int, int>> tallies_;
    std::set<StatePlace> errors_;
    std::size_t step_ = 0;
};

/// An entity's facts without its name, such as "location: chest".
std::string describeFacts(const State& entityFacts);

} // namespace statelens
