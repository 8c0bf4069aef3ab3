#pragma once

#include "runners/launch.h"
#include "widgets/parts/controls.h"
#include "widgets/session/requests.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>

namespace statelens {

/// The rows of a form that say where work runs: in the window, in a worker, on Slurm or on an SSH host.
class LaunchFields : public QObject {
    Q_OBJECT

public:
    /// It adds its rows to the form, whose widget owns it. Its widgets' names start with the prefix.
    LaunchFields(QFormLayout& form, const QString& prefix);

    /// With the device left at "auto". It has not been validated.
    Launch launch() const;

signals:
    void changed();

private:
    QLineEdit* addText(const QString& label, const QString& name, const QString& hint, std::vector<QWidget*>& group);
    void addRow(const QString& label, QWidget* field, std::vector<QWidget*>& group);
    void addHostRows();
    void addSlurmRows();
    void showRows();
    void testMachine();

    QFormLayout& form_;
    QString prefix_;
    QComboBox* places_;
    QLineEdit* host_ = nullptr;
    QLineEdit* torch_ = nullptr;
    QLineEdit* folder_ = nullptr;
    QCheckBox* hasSlurm_ = nullptr;
    QLabel* findings_ = nullptr;
    std::map<std::string, QLineEdit*> slurmTexts_; ///< these two by the field's name
    std::map<std::string, QSpinBox*> slurmNumbers_;
    std::vector<QWidget*> ofHost_; ///< these two with the labels
    std::vector<QWidget*> ofSlurm_;
    Requests testing_;
};

} // namespace statelens
