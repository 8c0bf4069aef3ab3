#include "widgets/training/study_builder.h"

#include "evaluation/evaluate.h"

#include <QFormLayout>

namespace statelens {
namespace {

std::vector<std::string> itemsOf(const QLineEdit& field) {
    return wordsOf(field.text().replace(',', ' ').replace(QRegularExpression("\\s*=\\s*"), "=").toStdString());
}

Json valueOf(const std::string& setting, const std::string& text) {
    const auto field = std::ranges::find(settingFields(), setting, &SettingField::name);
    if (field == settingFields().end()) {
        throw UsageError(concat("there is no setting \"", setting, '"'));
    }
    return parseSetting(*field, text);
}

QLineEdit* makeField(const QString& name, const QString& hint) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(hint);
    return field;
}

} // namespace

StudyBuilder::StudyBuilder()
    : varied_(makeCombo("varied")), values_(makeField("variedValues", "such as 300, 1000, 3000")),
      settings_(makeField("fixedSettings", "such as max-steps=1000, augment=false")),
      metrics_(makeField("studyMetrics", "the usual ones for the corpus")) {
    auto* grid = new QGridLayout;
    for (const Method& method : methods()) {
        const auto place = static_cast<int>(methods_.size());
        if (method.source != SourceKind::MaskedContext && method.kind != MethodKind::Imported) {
            grid->addWidget(methods_.emplace_back(new QCheckBox(qs(method.name))), place / 3, place % 3);
            methods_.back()->setObjectName("method-" + qs(method.name));
            methods_.back()->setToolTip(plainTip(qs(method.summary)));
        }
    }
    std::vector<Choice> settings{{"", "Nothing"}};
    for (const SettingField& field : settingFields()) {
        const bool isVariable = !field.mayChangeOnResume && field.name != "method" && field.name != "seed";
        settings.insert(settings.end(), isVariable ? 1 : 0, {field.name, field.name});
    }
    setChoices(varied_, settings, "train-examples");
    metrics_->setToolTip(plainTip(qs(join(metricNames(), ", "))));
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 0, 0);
    form->addRow(grid);
    form->addRow("Vary", varied_);
    form->addRow("Values", values_);
    form->addRow("Settings", settings_);
    form->addRow("Metrics", metrics_);
}

Json StudyBuilder::spec() const {
    Json spec{{"methods", Json::array()}};
    for (const QCheckBox* box : methods_) {
        if (box->isChecked()) {
            spec["methods"].push_back(box->objectName().section('-', 1).toStdString());
        }
    }
    for (const std::string& value : chosenId(varied_).empty() ? std::vector<std::string>() : itemsOf(*values_)) {
        spec["vary"][chosenId(varied_)].push_back(valueOf(chosenId(varied_), value));
    }
    for (const std::string& item : itemsOf(*settings_)) {
        const auto parts = split(item, "=");
        if (parts.size() != 2) {
            throw UsageError(concat("a setting is written NAME=VALUE, and not \"", item, '"'));
        }
        spec["settings"][std::string(parts[0])] = valueOf(std::string(parts[0]), std::string(parts[1]));
    }
    if (const auto metrics = itemsOf(*metrics_); !metrics.empty()) {
        spec["metrics"] = metrics;
    }
    return spec;
}

} // namespace statelens
