#pragma once

#include "runners/inspector.h"
#include "widgets/parts/controls.h"
#include "widgets/session/session.h"
#include "widgets/states/state_grid.h"
#include "widgets/states/step_details.h"

namespace statelens {

/// What a run believes at each step, against gold, and what it would write next.
class StatesPage : public QWidget {
public:
    explicit StatesPage(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// What the answers on show are about.
    struct Subject {
        const Transcript* transcript = nullptr;
        std::string run;
        std::optional<std::filesystem::file_time_type> modelSaved;

        bool operator==(const Subject&) const = default;
    };

    void refresh();
    void ask(const RunEntry& run, std::size_t step);
    void showStatus();
    void moveStep(int by);

    Session& session_;
    QComboBox* runs_;
    QLabel* status_;
    QPushButton* previous_;
    QPushButton* next_;
    QLabel* stepLabel_;
    StateGrid* grid_;
    StepDetails* details_;
    Subject subject_;
    std::optional<std::size_t> askedStep_;
    QString failure_;
    std::shared_ptr<Inspector> inspector_ = std::make_shared<Inspector>();
    Requests inference_;
};

} // namespace statelens
