#pragma once

#include "runners/slurm_script.h"
#include "widgets/parts/controls.h"

#include <QLineEdit>

namespace statelens {

/// What each stage asks of Slurm.
class SlurmFields : public QWidget {
public:
    SlurmFields();

    SlurmOptions options() const;

private:
    std::map<std::string, QLineEdit*> texts_;
    QSpinBox* gpus_;
    QSpinBox* cores_;
};

} // namespace statelens
