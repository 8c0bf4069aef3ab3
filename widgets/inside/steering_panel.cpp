#include "widgets/inside/steering_panel.h"

namespace statelens {

SteeringPanel::SteeringPanel(Session& session)
    : ToolPanel(session, "steering", "Steer"), states_(makeCombo("newState")), position_(makeCombo("steeredPosition")),
      depth_(makeSpinBox("steeredDepth", -1, 1000, -1)), strength_(new QDoubleSpinBox) {
    states_->setMinimumContentsLength(26);
    for (std::size_t position = 0; position < positionsInText; ++position) {
        position_->addItem(qs(describe(static_cast<Position>(position))));
    }
    position_->setMinimumContentsLength(14);
    depth_->setSpecialValueText("half");
    depth_->setKeyboardTracking(false);
    strength_->setObjectName("strength");
    strength_->setRange(0, 1000);
    strength_->setDecimals(1);
    strength_->setSpecialValueText("1, 4, 16");
    strength_->setKeyboardTracking(false);
    strength_->setToolTip("At 1 the vector is just long enough for the probe to read the change.");
    layOut({makeLabel("To"), states_, makeLabel("At"), position_, makeLabel("After layers"), depth_,
            makeLabel("Strength"), strength_},
           details());
    for (const QComboBox* box : {states_, position_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &SteeringPanel::ask);
    }
    connect(depth_, &QSpinBox::valueChanged, this, &SteeringPanel::ask);
    connect(strength_, &QDoubleSpinBox::valueChanged, this, &SteeringPanel::ask);
}

Inquiry SteeringPanel::inquiry() const {
    // The first state is the usual one, which is left unnamed so that a kept finding is found before the list is in.
    SteeringWishes wishes{.newState = states_->currentIndex() > 0 ? chosenId(states_) : "",
                          .position = static_cast<Position>(position_->currentIndex())};
    if (strength_->value() > 0) {
        wishes.strengths = {strength_->value()};
    }
    if (depth_->value() >= 0) {
        wishes.depth = depth_->value();
    }
    return {.tool = Tool::Steering, .cell = subject().cell, .steering = wishes};
}

QString SteeringPanel::offer() const {
    return "Does the model use what a probe reads? Steer fits a probe on the other transcripts, and adds its direction "
           "from the true state to the new one. The judge then says which state the samples fit, beside random "
           "directions of the same length.";
}

void SteeringPanel::subjectChanged() {
    listing_.cancel();
    setChoices(states_, {}, "");
    listing_.ask(
        [about = subject()](const Task& task) {
            const auto [corpus, cell] = about.inSplit();
            return statesToSteerTo(corpus, cell, layerToInspect(about.shown.run.record.value(), corpus), task);
        },
        [this](const std::vector<std::string>& states) { setChoices(states_, choicesOf(states), ""); });
}

} // namespace statelens
