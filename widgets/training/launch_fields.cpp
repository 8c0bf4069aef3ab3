#include "widgets/training/launch_fields.h"

#include "runners/ssh/ssh_runner.h"
#include "widgets/session/preferences.h"

namespace statelens {

LaunchFields::LaunchFields(QFormLayout& form, const QString& prefix)
    : QObject(&form), form_(form), prefix_(prefix), places_(makeCombo(prefix + "Place")) {
    setChoices(places_,
               {{"local", "This window"},
                {"background", "A background worker"},
                {"slurm", "Slurm"},
                {"ssh", "Another machine, over SSH"}},
               "");
    form_.addRow("Run on", places_);
    addHostRows();
    addSlurmRows();
    connect(places_, &QComboBox::currentIndexChanged, this, &LaunchFields::changed);
    connect(this, &LaunchFields::changed, this, &LaunchFields::showRows);
    connect(&testing_, &Requests::failed, findings_, &QLabel::setText);
    showRows();
}

void LaunchFields::addRow(const QString& label, QWidget* field, std::vector<QWidget*>& group) {
    QLabel* name = makeLabel(label);
    name->setWordWrap(false);
    name->setBuddy(field);
    form_.addRow(name, field);
    group.insert(group.end(), {name, field});
}

QLineEdit* LaunchFields::addText(const QString& label, const QString& name, const QString& hint,
                                 std::vector<QWidget*>& group) {
    auto* field = new QLineEdit;
    field->setObjectName(prefix_ + name);
    field->setPlaceholderText(hint);
    field->setToolTip(plainTip(hint));
    addRow(label, field, group);
    connect(field, &QLineEdit::textEdited, this, &LaunchFields::changed);
    return field;
}

void LaunchFields::addHostRows() {
    host_ = addText("Host", "Host", "As ssh takes it, such as gpu-box", ofHost_);
    torch_ = addText("PyTorch", "Torch", "Its python3's, or an environment's folder", ofHost_);
    folder_ = addText("Folder", "Folder", "~/.local/share/statelens/remote", ofHost_);
    const SshHost last = preferences::lastHost();
    host_->setText(qs(last.name));
    torch_->setText(qs(last.torch));
    folder_->setText(qs(last.folder));
    for (const QLineEdit* field : {host_, torch_, folder_}) {
        connect(field, &QLineEdit::textEdited, this, [this] {
            // What a test has found was of another machine or PyTorch.
            testing_.cancel();
            findings_->clear();
            preferences::setLastHost(launch().host);
        });
    }
    QPushButton* test = makeButton("Test this machine", prefix_ + "TestHost");
    connect(test, &QPushButton::clicked, this, &LaunchFields::testMachine);
    addRow("", test, ofHost_);
    findings_ = makeLabel({}, prefix_ + "HostFindings");
    findings_->setWordWrap(true);
    form_.addRow(findings_);
    hasSlurm_ = new QCheckBox("Submit to its Slurm");
    hasSlurm_->setObjectName(prefix_ + "HostHasSlurm");
    connect(hasSlurm_, &QCheckBox::toggled, this, &LaunchFields::changed);
    addRow("", hasSlurm_, ofHost_);
}

void LaunchFields::addSlurmRows() {
    for (const SlurmField& field : slurmFields()) {
        const QString name = "Slurm-" + qs(field.name);
        if (field.text != nullptr) {
            slurmTexts_[field.name] = addText(qs(field.label), name, qs(field.help), ofSlurm_);
            continue;
        }
        QSpinBox* box = makeSpinBox(prefix_ + name, 0, static_cast<int>(field.most), 0);
        box->setSpecialValueText("Not asked for");
        box->setToolTip(plainTip(qs(field.help)));
        connect(box, &QSpinBox::valueChanged, this, &LaunchFields::changed);
        addRow(qs(field.label), box, ofSlurm_);
        slurmNumbers_[field.name] = box;
    }
}

void LaunchFields::showRows() {
    const Launch chosen = launch();
    for (QWidget* widget : ofHost_) {
        widget->setVisible(chosen.place == Launch::Place::Ssh);
    }
    findings_->setVisible(chosen.place == Launch::Place::Ssh);
    for (QWidget* widget : ofSlurm_) {
        widget->setVisible(chosen.usesSlurm());
    }
}

Launch LaunchFields::launch() const {
    const auto textOf = [](const QLineEdit* field) { return field->text().trimmed().toStdString(); };
    Launch chosen{.place = placeNamed(chosenId(places_))};
    if (chosen.place == Launch::Place::Ssh) {
        chosen.host = {textOf(host_), textOf(torch_), textOf(folder_)};
        chosen.hostHasSlurm = hasSlurm_->isChecked();
    }
    for (const SlurmField& field : slurmFields()) {
        if (chosen.usesSlurm() && field.text != nullptr) {
            chosen.slurm.*field.text = textOf(slurmTexts_.at(field.name));
        } else if (chosen.usesSlurm()) {
            chosen.slurm.*field.number = slurmNumbers_.at(field.name)->value();
        }
    }
    return chosen;
}

void LaunchFields::testMachine() {
    testing_.cancel();
    findings_->setText("Testing… The first time, this sends StateLens there.");
    testing_.ask([host = launch().host](const Task& task) { return testHost(host, task); },
                 [this](const HostReport& report) { findings_->setText(qs(describe(report)).trimmed()); });
}

} // namespace statelens
