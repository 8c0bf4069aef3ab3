#pragma once

#include "support/json.h"
#include "widgets/parts/controls.h"

#include <QCheckBox>
#include <QLineEdit>

namespace statelens {

/// The methods, the varied setting and the fixed settings of a study of the user's own.
class StudyBuilder : public QWidget {
public:
    StudyBuilder();

    /// Without its corpus. Throws a UsageError that names what cannot be read.
    Json spec() const;

private:
    std::vector<QCheckBox*> methods_;
    QComboBox* varied_;
    QLineEdit* values_;
    QLineEdit* settings_;
    std::vector<QCheckBox*> metrics_; ///< in the order of metricKinds()
};

} // namespace statelens
