#include "widgets/training/slurm_fields.h"

#include <QFormLayout>

namespace statelens {

SlurmFields::SlurmFields() : gpus_(makeSpinBox("slurmGpus", 0, 16, 0)), cores_(makeSpinBox("slurmCores", 1, 1024, 1)) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 0, 0);
    for (const auto& [name, hint] : {std::pair("Partition", "the cluster's default"),
                                     {"Account", "the cluster's default"},
                                     {"Memory", "such as 16G"},
                                     {"Time", "such as 4:00:00"}}) {
        form->addRow(name, texts_[name] = new QLineEdit);
        texts_[name]->setObjectName(QString("slurm") + name);
        texts_[name]->setPlaceholderText(hint);
    }
    form->addRow("GPUs", gpus_);
    form->addRow("Cores", cores_);
}

SlurmOptions SlurmFields::options() const {
    const auto text = [&](const char* name) { return texts_.at(name)->text().trimmed().toStdString(); };
    return {text("Partition"), text("Account"), gpus_->value(), cores_->value(), text("Memory"), text("Time")};
}

} // namespace statelens
