#include "widgets/inside/probes_panel.h"

namespace statelens {

ProbesPanel::ProbesPanel(Session& session)
    : ToolPanel(session, "probes", "Fit the probes"), kind_(makeCombo("probedCases")),
      cases_(makeSpinBox("mostCases", 20, 1'000'000, static_cast<int>(Inquiry().mostCases))),
      megabytes_(makeSpinBox("mostMegabytes", 1, 1'000'000, static_cast<int>(Inquiry().mostMegabytes))) {
    setChoices(kind_,
               {{"nontrivial", "Non-trivial", "Where the state differs from the opening's, and is not empty"},
                {"all", "All", "Most of these can be got right by copying the opening"}},
               "");
    megabytes_->setSuffix(" MB");
    layOut({makeLabel("Cases"), kind_, makeLabel("At most"), cases_, makeLabel("Memory"), megabytes_}, nullptr);
    connect(kind_, &QComboBox::currentIndexChanged, this, &ProbesPanel::ask);
    for (QSpinBox* box : {cases_, megabytes_}) {
        box->setKeyboardTracking(false);
        connect(box, &QSpinBox::valueChanged, this, &ProbesPanel::ask);
    }
}

Inquiry ProbesPanel::inquiry() const {
    return {.tool = Tool::Probes,
            .takesTrivial = chosenId(kind_) == "all",
            .mostCases = static_cast<std::size_t>(cases_->value()),
            .mostMegabytes = static_cast<std::uint64_t>(megabytes_->value())};
}

QString ProbesPanel::offer() const {
    return "Where can a linear map read an entity's state? The probes learn from three quarters of this split's "
           "transcripts, and are tested on the others. Each has a control that learns from shuffled states.";
}

} // namespace statelens
