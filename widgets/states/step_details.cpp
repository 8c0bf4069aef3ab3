#include "widgets/states/step_details.h"

namespace statelens {

StepDetails::StepDetails()
    : alternatives_(makeTable({"", "Probability"}, 0, "alternatives")),
      samples_(makeTable({"Samples of the next sentence", "Verdict"}, 0, "samples")) {
    samples_->setUniformRowHeights(false);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(alternatives_, 2);
    layout->addWidget(samples_, 3);
}

void StepDetails::showAlternatives(const std::string& entity, const StateCell& cell) {
    alternatives_->headerItem()->setText(0, entity.empty() ? "Click a cell for its likeliest states"
                                                           : "Likeliest states of " + qs(entity));
    alternatives_->clear();
    for (const StateAlternative& alternative : cell.alternatives) {
        auto* row = new QTreeWidgetItem(alternatives_,
                                        {describeFacts(alternative.facts),
                                         alternative.probability ? qs(formatPercent(*alternative.probability)) : ""});
        row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        row->setToolTip(0, plainTip(row->text(0)));
    }
}

void StepDetails::showSamples(const std::vector<Sample>& samples) {
    samples_->clear();
    for (const Sample& sample : samples) {
        auto* row = new QTreeWidgetItem(samples_, {qs(sample.text).simplified()});
        if (const auto& judgement = sample.judgement) {
            const bool isCoherent = judgement->verdict == Verdict::Coherent;
            row->setText(1, qs(std::string(nameOf(judgement->verdict))));
            row->setForeground(1, isCoherent ? colours::right : colours::wrong);
            row->setToolTip(1, plainTip(qs(judgement->reason)));
            if (judgement->verdict == Verdict::Incoherent) {
                row->setText(0, row->text(0) + QChar::LineSeparator + "    ↳ " + qs(judgement->reason));
            }
        }
        row->setToolTip(0, plainTip(row->text(0)));
    }
}

} // namespace statelens
