#include "widgets/training/form_memory.h"

#include "support/strings.h"
#include "widgets/parts/controls.h"

namespace statelens {
namespace {

std::string memoryKeyOf(const QWidget& field) {
    return "field " + field.objectName().toStdString();
}

} // namespace

void storeFields(const QList<QWidget*>& fields, std::map<std::string, std::string>& memory) {
    for (const QWidget* field : fields) {
        if (const auto* box = qobject_cast<const QComboBox*>(field)) {
            memory[memoryKeyOf(*field)] = chosenId(box);
        } else if (const auto* line = qobject_cast<const QLineEdit*>(field)) {
            memory[memoryKeyOf(*field)] = line->text().toStdString();
        } else if (const auto* number = qobject_cast<const QSpinBox*>(field)) {
            memory[memoryKeyOf(*field)] = concat(number->value());
        } else if (const auto* tick = qobject_cast<const QCheckBox*>(field)) {
            memory[memoryKeyOf(*field)] = tick->isChecked() ? "ticked" : "";
        }
    }
}

void restoreFields(const QList<QWidget*>& fields, const std::map<std::string, std::string>& memory) {
    for (QWidget* field : fields) {
        const auto stored = memory.find(memoryKeyOf(*field));
        if (stored == memory.end()) {
            continue;
        }
        const QString text = qs(stored->second);
        const QSignalBlocker quiet(field);
        if (auto* box = qobject_cast<QComboBox*>(field); box != nullptr && box->findData(text) >= 0) {
            box->setCurrentIndex(box->findData(text));
        } else if (auto* line = qobject_cast<QLineEdit*>(field)) {
            line->setText(text);
        } else if (auto* number = qobject_cast<QSpinBox*>(field)) {
            number->setValue(text.toInt());
        } else if (auto* tick = qobject_cast<QCheckBox*>(field)) {
            tick->setChecked(!text.isEmpty());
        }
    }
}

} // namespace statelens
