#include "widgets/training/settings_editor.h"

#include "widgets/parts/controls.h"

#include <QCheckBox>
#include <QLineEdit>

namespace statelens {
namespace {

QString textOf(const Json& value) {
    // A prompt's settings take \n for a line break, so one line can hold them.
    return qs(plainText(value)).replace('\n', "\\n");
}

} // namespace

SettingsEditor::SettingsEditor(QFormLayout& common, QFormLayout& others, QObject* parent) : QObject(parent) {
    const QStringList callersOwn{"method", "model", "device"};
    const QStringList commonNames{"seed",  "max-steps",       "batch-size",   "learning-rate", "lora-rank",
                                  "shots", "annotated-shots", "served-model", "key-variable"};
    for (const SettingField& field : settingFields()) {
        if (!callersOwn.contains(qs(field.name))) {
            QWidget* editor = editors_[&field] = makeEditor(field);
            editor->setObjectName(qs(field.name));
            editor->setToolTip(plainTip(qs(field.help + " (--" + field.name + ")")));
            forms_[&field] = commonNames.contains(qs(field.name)) ? &common : &others;
            forms_[&field]->addRow(qs(field.label), editor);
        }
    }
}

QWidget* SettingsEditor::makeEditor(const SettingField& field) {
    if (std::holds_alternative<bool TrainingSettings::*>(field.member)) {
        auto* box = new QCheckBox;
        connect(box, &QCheckBox::clicked, this, [this, &field](bool on) { take(field, on ? "true" : "false"); });
        return box;
    }
    if (!field.choices.empty()) {
        auto* box = new QComboBox;
        for (const std::string& choice : field.choices) {
            box->addItem(qs(choice));
        }
        connect(box, &QComboBox::textActivated, this, [this, &field](const QString& text) { take(field, text); });
        return box;
    }
    auto* line = new QLineEdit;
    connect(line, &QLineEdit::textEdited, this, [this, &field](const QString& text) { take(field, text); });
    return line;
}

void SettingsEditor::take(const SettingField& field, const QString& text) {
    if (text.trimmed().isEmpty()) {
        typed_.erase(&field);
    } else {
        typed_[&field] = text;
    }
    emit edited();
}

void SettingsEditor::setDefaults(const TrainingSettings& defaults) {
    defaults_ = defaults;
    display();
}

void SettingsEditor::setSettings(const TrainingSettings& settings) {
    const Json wanted = toJson(settings);
    const Json defaults = toJson(defaults_);
    typed_.clear();
    for (const auto& [field, editor] : editors_) {
        if (wanted[field->name] != defaults[field->name]) {
            typed_[field] = textOf(wanted[field->name]);
        }
    }
    display();
}

TrainingSettings SettingsEditor::settings() const {
    Json chosen = Json::object();
    for (const auto& [field, text] : typed_) {
        if (applies(*field)) {
            chosen[field->name] = parseSetting(*field, text.toStdString());
        }
    }
    return settingsFromJson(chosen, defaults_);
}

bool SettingsEditor::applies(const SettingField& field) const {
    return belongsTo(field.name, methodNamed(defaults_.method)) &&
           (!isForServers(field.name) || isServerAddress(defaults_.model));
}

void showRow(QFormLayout& form, QWidget* field, bool isShown) {
#if QT_VERSION >= QT_VERSION_CHECK(6, 4, 0)
    form.setRowVisible(field, isShown);
#else
    // This leaves the row's spacing.
    field->setVisible(isShown);
    if (QWidget* label = form.labelForField(field)) {
        label->setVisible(isShown);
    }
#endif
}

void SettingsEditor::display() {
    const Json defaults = toJson(defaults_);
    for (const auto& [field, editor] : editors_) {
        showRow(*forms_.at(field), editor, applies(*field));
        const bool isTyped = typed_.contains(field);
        const QString text = isTyped ? typed_.at(field) : textOf(defaults[field->name]);
        if (auto* line = qobject_cast<QLineEdit*>(editor)) {
            // A default is shown in grey, and comes back when the field is cleared.
            line->setPlaceholderText(field->name == "max-steps" ? "by epochs" : textOf(defaults[field->name]));
            line->setText(isTyped ? text : QString());
        } else if (auto* box = qobject_cast<QComboBox*>(editor)) {
            box->setCurrentText(text);
        } else {
            qobject_cast<QCheckBox*>(editor)->setChecked(text == "true");
        }
    }
}

} // namespace statelens
