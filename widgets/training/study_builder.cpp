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

} // namespace

StudyBuilder::StudyBuilder()
    : varied_(makeCombo("varied")), values_(makeField("variedValues", "such as 300, 1000, 3000")),
      settings_(makeField("fixedSettings", "such as max-steps=1000, augment=false")) {
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 0, 0);
    form->addRow(makeHeading("Methods"));
    for (const Method& method : methods()) {
        if (method.source != SourceKind::MaskedContext && method.kind != MethodKind::Imported) {
            methods_.push_back(makeCheckBox(qs(method.name), "method-" + qs(method.name)));
            QLabel* summary = makeHint(qs(method.summary));
            summary->setFont(design::font(TypeSize::Small));
            form->addRow(methods_.back(), summary);
        }
    }
    std::vector<Choice> settings{{"", "Nothing"}};
    for (const SettingField& field : settingFields()) {
        if (!field.mayChangeOnResume && field.name != "method" && field.name != "seed") {
            settings.push_back({field.name, field.label, field.help});
        }
    }
    setChoices(varied_, settings, "train-examples");
    addRows(*form, {{"Vary", varied_}, {"Values", values_}, {"Fixed settings", settings_}});
    form->addRow(makeHeading("Metrics"), makeHint("With none ticked, the usual ones for the corpus."));
    auto* grid = new QGridLayout;
    for (const MetricKind& kind : metricKinds()) {
        const auto place = static_cast<int>(metrics_.size());
        metrics_.push_back(makeCheckBox(qs(kind.title), "metric-" + qs(kind.name)));
        metrics_.back()->setToolTip(plainTip(qs(kind.explanation)));
        grid->addWidget(metrics_.back(), place / 2, place % 2);
    }
    form->addRow(grid);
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
    for (std::size_t index = 0; index < metrics_.size(); ++index) {
        if (metrics_[index]->isChecked()) {
            spec["metrics"].push_back(metricKinds()[index].name);
        }
    }
    return spec;
}

} // namespace statelens
