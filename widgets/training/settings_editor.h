#pragma once

#include "training/settings.h"

#include <QFormLayout>
#include <QWidget>

namespace statelens {

/// An editor for each setting, made from its description. What the user has not touched follows the defaults.
/// Only the settings for the defaults' kind of method are shown, and count.
class SettingsEditor : public QObject {
    Q_OBJECT

public:
    /// The settings that most runs change go into `common`. Method, model and device are left to the caller.
    SettingsEditor(QFormLayout& common, QFormLayout& others, QObject* parent);

    void setDefaults(const TrainingSettings& defaults);
    const TrainingSettings& defaults() const { return defaults_; }
    /// Takes what differs from the defaults as the user's own.
    void setSettings(const TrainingSettings& settings);
    /// Throws a UsageError for text that is not a number.
    TrainingSettings settings() const;

signals:
    void edited();

private:
    QWidget* makeEditor(const SettingField& field);
    void take(const SettingField& field, const QString& text);
    void display();
    bool applies(const SettingField& field) const;

    TrainingSettings defaults_;
    std::map<const SettingField*, QWidget*> editors_;
    std::map<const SettingField*, QFormLayout*> forms_;
    std::map<const SettingField*, QString> typed_;
};

/// A form's row, with its label.
void showRow(QFormLayout& form, QWidget* field, bool isShown);

} // namespace statelens
