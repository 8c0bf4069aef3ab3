#pragma once

#include "evaluation/predictor.h"
#include "widgets/parts/controls.h"
#include "widgets/states/state_grid_model.h"

namespace statelens {

/// The selected entity's likeliest states, and the run's judged samples of the next sentence.
class StepDetails : public QWidget {
public:
    StepDetails();

    void showAlternatives(const std::string& entity, const StateCell& cell);
    void showSamples(const std::vector<Sample>& samples);

private:
    QTreeWidget* alternatives_;
    QTreeWidget* samples_;
};

} // namespace statelens
