#include "widgets/training/study_form.h"

#include "runners/slurm.h"
#include "studies/presets.h"
#include "widgets/parts/transcript_picker.h"
#include "workspace/model_hub.h"

#include <QFileDialog>
#include <QFormLayout>

namespace statelens {
namespace {

const std::string fromFile = "?file";

} // namespace

StudyForm::StudyForm(Session& session)
    : session_(session), presets_(makeCombo("preset")), corpora_(makeCombo("studyCorpus")),
      devCorpora_(makeCombo("studyDev")), scales_(makeCombo("scale")), models_(makeCombo("studyModel")),
      replicates_(new QSpinBox), keep_(makeCombo("keep")), name_(new QLineEdit), runners_(makeCombo("runner")),
      cost_(
          makeLabel("Plan shows the stages, what is cached, and the time and disk that the rest needs.", "studyCost")),
      stages_(makeTable({"Stage", "Status", "Time", "Disk"}, 0, "plannedStages")), scripts_(new QPlainTextEdit) {
    scripts_->setObjectName("slurmScripts");
    scripts_->setReadOnly(true);
    scripts_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    scripts_->hide();
    auto* right = new QVBoxLayout;
    right->addWidget(cost_);
    right->addWidget(stages_, 1);
    right->addWidget(scripts_, 1);
    auto* row = new QHBoxLayout(this);
    row->addWidget(makeFields());
    row->addLayout(right, 1);
    showChoices();
    connect(presets_, &QComboBox::activated, this, &StudyForm::chooseSource);
    connect(&session, &Session::catalogueChanged, this, &StudyForm::showChoices);
    connect(&planning_, &Requests::failed, cost_, &QLabel::setText);
}

QWidget* StudyForm::makeFields() {
    setChoices(scales_, {{"laptop", "Laptop"}, {"paper", "The paper's"}, {"check", "A check that it runs"}}, "");
    setChoices(keep_, {{"all", "Of every run"}, {"first-replicate", "Of the first replicate"}, {"none", "Of none"}},
               "");
    setChoices(runners_, {{"here", "This window"}, {"background", "A background worker"}, {"slurm", "Slurm"}}, "");
    replicates_->setObjectName("replicates");
    replicates_->setRange(0, 100);
    replicates_->setSpecialValueText("the study's own");
    name_->setObjectName("studyName");
    name_->setPlaceholderText("automatic");
    auto* form = new QFormLayout;
    for (const auto& [label, field] :
         std::initializer_list<std::pair<const char*, QWidget*>>{{"Study", presets_},
                                                                 {"Corpus", corpora_},
                                                                 {"Dev data", devCorpora_},
                                                                 {"Scale", scales_},
                                                                 {"Model", models_},
                                                                 {"Replicates", replicates_},
                                                                 {"Keep weights", keep_},
                                                                 {"Name", name_},
                                                                 {"Run on", runners_}}) {
        form->addRow(label, field);
    }
    QWidget* slurm = makeSlurmFields();
    QPushButton* plan = makeButton("Plan", "planStudy");
    QPushButton* start = makeButton("Start the study", "startStudy");
    connect(runners_, &QComboBox::currentIndexChanged, this,
            [this, slurm] { slurm->setVisible(chosenId(runners_) == "slurm"); });
    connect(plan, &QPushButton::clicked, this, &StudyForm::plan);
    connect(start, &QPushButton::clicked, this, [this] { session_.startStudy(source(), launch()); });

    auto* fields = new QWidget;
    fields->setFixedWidth(440);
    auto* column = new QVBoxLayout(fields);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(makeHeading("New study"));
    column->addLayout(form);
    column->addWidget(slurm);
    column->addStretch();
    column->addLayout(rowOf({plan, start}));
    return fields;
}

QWidget* StudyForm::makeSlurmFields() {
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    form->setContentsMargins(0, 0, 0, 0);
    for (const auto& [name, hint] : {std::pair("Partition", "the cluster's default"),
                                     {"Account", "the cluster's default"},
                                     {"Memory", "such as 16G"},
                                     {"Time", "such as 4:00:00"}}) {
        form->addRow(name, slurmTexts_[name] = new QLineEdit);
        slurmTexts_[name]->setObjectName(QString("slurm") + name);
        slurmTexts_[name]->setPlaceholderText(hint);
    }
    for (const char* name : {"GPUs", "Cores"}) {
        form->addRow(name, slurmNumbers_[name] = new QSpinBox);
    }
    slurmNumbers_["Cores"]->setMinimum(1);
    fields->hide();
    return fields;
}

void StudyForm::showChoices() {
    std::vector<Choice> sources;
    for (const Preset& preset : presets()) {
        sources.push_back({preset.name, preset.title});
    }
    if (!specFile_.empty()) {
        sources.push_back({specFile_, specFile_});
    }
    sources.push_back({fromFile, "A spec file…"});
    setChoices(presets_, sources, chosenId(presets_) == fromFile ? specFile_ : chosenId(presets_));
    auto corpora = corpusChoices(session_.catalogue());
    std::erase_if(corpora,
                  [&](const Choice& choice) { return session_.catalogue().corpus(choice.id)->fingerprint.empty(); });
    setChoices(corpora_, corpora, chosenId(corpora_));
    corpora.insert(corpora.begin(), {"", "Its own splits, or drawn ones"});
    setChoices(devCorpora_, corpora, chosenId(devCorpora_));
    auto models = modelChoices(session_.catalogue());
    models.insert(models.begin(), {"", "The scale's own"});
    setChoices(models_, models, chosenId(models_));
    for (QWidget* ofPresets : std::initializer_list<QWidget*>{scales_, models_, keep_}) {
        ofPresets->setEnabled(isPreset(chosenId(presets_)));
    }
}

void StudyForm::chooseSource() {
    if (chosenId(presets_) == fromFile) {
        specFile_ = QFileDialog::getOpenFileName(this, "A study's spec", {}, "Specs (*.json)").toStdString();
    }
    showChoices();
}

StudySource StudyForm::source() const {
    const CorpusEntry* corpus = session_.catalogue().corpus(chosenId(corpora_));
    const CorpusEntry* dev = session_.catalogue().corpus(chosenId(devCorpora_));
    return [target = chosenId(presets_), corpus = corpus != nullptr ? *corpus : CorpusEntry(),
            dev = dev != nullptr ? dev->file : "", scale = chosenId(scales_), model = chosenId(models_),
            keep = chosenId(keep_), replicates = replicates_->value(),
            name = name_->text().trimmed().toStdString()](const Task& task) {
        StudySpec spec = isPreset(target) ? StudySpec() : readStudySpec(target);
        if (spec.train.empty() && corpus.file.empty()) {
            throw UsageError("open the transcripts to study first");
        }
        std::tie(spec.train, spec.dev) =
            spec.train.empty() ? std::pair(corpus.file, dev) : std::pair(spec.train, spec.dev);
        StudyData data = loadStudyData(spec, {}, task);
        if (isPreset(target)) {
            spec = parseStudySpec(presetSpec(target, scale, model, data.facts()), ".");
            spec.name = concat(target, "-", scale, "-", corpus.id.substr(0, 40));
            spec.keep = keepNamed(keep);
        }
        spec.name = name.empty() ? spec.name : name;
        spec.replicates = replicates > 0 ? replicates : spec.replicates;
        return std::pair(std::move(spec), std::move(data));
    };
}

Launch StudyForm::launch() const {
    const auto text = [&](const char* name) { return slurmTexts_.at(name)->text().trimmed().toStdString(); };
    return {static_cast<Launch::Place>(runners_->currentIndex()),
            {text("Partition"), text("Account"), slurmNumbers_.at("GPUs")->value(), slurmNumbers_.at("Cores")->value(),
             text("Memory"), text("Time")}};
}

void StudyForm::plan() {
    planning_.cancel();
    stages_->clear();
    cost_->setText("Timing a short trial…");
    planning_.ask(
        [make = source(), how = launch(), workspace = session_.workspace()](const Task& task) {
            const auto [spec, data] = make(task);
            Preview preview{workspace.studies().plan(spec, data)};
            preview.statuses = statusesWithSlurm(workspace, preview.plan);
            preview.scripts = how.place == Launch::Place::Slurm ? previewSlurm(workspace, preview.plan, how.slurm) : "";
            preview.estimates =
                estimateStages(preview.plan, data, workspace.studies().store(), "auto", locateWholeModel, task);
            return preview;
        },
        [this](const Preview& preview) { display(preview); });
}

void StudyForm::display(const Preview& preview) {
    cost_->setText(qs(describeCost(preview.statuses, preview.estimates) + " " + preview.plan.note));
    for (std::size_t index = 0; index < preview.statuses.size(); ++index) {
        const StageEstimate& estimate = preview.estimates[index];
        const bool isCached = estimate.seconds == 0;
        new QTreeWidgetItem(stages_, {qs(preview.plan.stages[index].name),
                                      qs(std::string(nameOf(preview.statuses[index].state))),
                                      isCached ? "" : qs(formatDuration(estimate.seconds)),
                                      isCached ? "" : qs(formatBytes(estimate.bytes))});
    }
    scripts_->setPlainText(qs(preview.scripts));
    scripts_->setVisible(!preview.scripts.empty());
}

} // namespace statelens
