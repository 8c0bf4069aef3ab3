#pragma once

#include "widgets/session/session.h"
#include "widgets/states/state_grid_model.h"

#include <QTableView>

namespace statelens {

/// The selected transcript, entity by step. Its current cell is the session's step and entity.
class StateGrid : public QTableView {
public:
    StateGrid(Session& session, const QString& name);

    StateGridModel& states() { return *model_; }
    /// Shows the session's transcript with this layer, and with room for the runs' predictions.
    void showTranscript(const std::string& layer, std::vector<ShownRun> runs = {});

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void followSelection();
    void fitColumns();

    Session& session_;
    StateGridModel* model_;
    bool isFollowing_ = false;
    Requests listing_;
};

} // namespace statelens
