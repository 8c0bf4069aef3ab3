#include "widgets/training/training_form.h"

#include "answers/make_run.h"
#include "answers/served/server.h"
#include "runners/launch_commands.h"
#include "training/method.h"
#include "training/setting_checks.h"
#include "training/training_data.h"
#include "widgets/parts/choices.h"
#include "widgets/training/prompt_dialog.h"
#include "workspace/command_lines.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QScrollArea>

namespace statelens {
namespace {

const std::string otherName = "?name";
const std::string otherFolder = "?folder";
const std::string otherServer = "?server";
const std::string otherAnswers = "?answers";

std::vector<Choice> startChoices(const Catalogue& catalogue, const TrainingSettings& current) {
    const MethodKind kind = methodNamed(current.method).kind;
    auto choices = kind == MethodKind::Imported ? std::vector<Choice>() : modelChoices(catalogue);
    std::erase_if(choices, [&](const Choice& choice) { return kind == MethodKind::Prompted && isTiny(choice.id); });
    if (std::ranges::count(choices, current.model, &Choice::id) == 0) {
        choices.push_back(
            {current.model, kind == MethodKind::Imported && isTiny(current.model) ? "None yet" : current.model});
    }
    if (kind == MethodKind::Imported) {
        choices.push_back({otherAnswers, "A file of answers…"});
        return choices;
    }
    choices.push_back({otherName, "Another Hugging Face name…"});
    choices.push_back({otherFolder, "A model or run folder…"});
    if (kind == MethodKind::Prompted) {
        choices.push_back({otherServer, "A server's address…"});
    }
    return choices;
}

std::vector<Choice> deviceChoices(const std::vector<DeviceInfo>& devices, Launch::Place place) {
    if (place == Launch::Place::Slurm || place == Launch::Place::Ssh) {
        return {{"auto", "Automatic"}, {"cuda", "A GPU, or fail"}, {"cpu", "The processor"}};
    }
    std::vector<Choice> choices{{"auto", "Automatic"}};
    for (const DeviceInfo& device : devices) {
        choices.push_back({device.name, device.name + ": " + device.description});
    }
    return choices;
}

} // namespace

TrainingForm::TrainingForm(Session& session)
    : session_(session),
      chosen_(session.windowState().draft.value_or(RunPlan{.settings = {.method = "multitask", .model = tinyModel}})),
      method_(makeCombo("method")), summary_(makeHint()), model_(makeCombo("model")), train_(makeCombo("trainCorpus")),
      dev_(makeCombo("devCorpus")), device_(makeCombo("device")), recipes_(makeCombo("recipe")), name_(new QLineEdit),
      problem_(makeProblemLabel("formProblem")), command_(titled(makeCodeView("runCommand"), "The run as a command")) {
    layOut();
    if (std::ranges::count(methodNames(), chosen_.settings.method) == 0) {
        chosen_.settings.method = methodNames().front();
    }
    showChoices();
    applyDefaults();
    outlook_->describeRun(editor_->defaults(), true);
    // A run's recipe is known only once the catalogue is.
    if (const auto draft = session.windowState().draft) {
        name_->setText(qs(draft->name));
        connect(
            &session.store(), &WorkspaceStore::catalogueChanged, this,
            [this, draft] {
                applyDefaults();
                editor_->setSettings(draft->settings);
                showChoices();
                keepDraft();
            },
            Qt::SingleShotConnection);
    }

    const auto bind = [this](QComboBox* box, std::string& target) {
        connect(box, &QComboBox::currentIndexChanged, this, [this, box, &target] {
            target = chosenId(box);
            applyDefaults();
            keepDraft();
        });
    };
    connect(method_, &QComboBox::currentIndexChanged, this, &TrainingForm::chooseMethod);
    connect(editPrompt_, &QPushButton::clicked, this, &TrainingForm::editPrompt);
    bind(train_, chosen_.trainCorpus);
    bind(dev_, chosen_.devCorpus);
    bind(device_, chosen_.settings.device);
    bind(recipes_, recipe_);
    connect(model_, &QComboBox::activated, this, &TrainingForm::chooseModel);
    connect(launchFields_, &LaunchFields::changed, this, &TrainingForm::showChoices);
    connect(launchFields_, &LaunchFields::changed, this, &TrainingForm::keepDraft);
    connect(name_, &QLineEdit::textEdited, this, &TrainingForm::keepDraft);
    connect(editor_, &SettingsEditor::edited, this, &TrainingForm::keepDraft);
    connect(&session.store(), &WorkspaceStore::catalogueChanged, this, &TrainingForm::showChoices);
    connect(&session.store(), &WorkspaceStore::catalogueChanged, this, &TrainingForm::showCommand);
    connect(&checking_, &Requests::failed, problem_, &QLabel::setText);
    connect(&session, &Session::planWanted, this, &TrainingForm::fillIn);
}

void TrainingForm::layOut() {
    auto* common = common_ = new QFormLayout;
    common->addRow("Method", method_);
    common->addRow("", summary_);
    common->addRow("Start from", model_);
    common->addRow(outlook_);
    common->addRow("Train on", train_);
    common->addRow("Dev data", dev_);
    common->addRow("Device", device_);
    auto* more = new QWidget;
    auto* others = new QFormLayout(more);
    others->setContentsMargins(0, 0, 0, 0);
    others->addRow("Recipe", recipes_);
    editor_ = new SettingsEditor(*common, *others, this);
    common->addRow("", editPrompt_);
    common->addRow("Name", name_);
    launchFields_ = new LaunchFields(*common, "run");
    train_->setPlaceholderText("Open transcripts first, or copy a run");
    name_->setObjectName("runName");
    name_->setPlaceholderText("automatic");
    auto* showMore = new QCheckBox("All settings");
    connect(showMore, &QCheckBox::toggled, more, &QWidget::setVisible);
    more->hide();
    destination_->hide();

    auto* fields = new QWidget;
    auto* column = new QVBoxLayout(fields);
    column->setContentsMargins(0, 0, 6, 0);
    column->addLayout(common);
    column->addWidget(showMore);
    column->addWidget(more);
    column->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setWidget(fields);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);

    command_->setFixedHeight(4 * command_->fontMetrics().height() + 12);
    command_->setPlaceholderText("The same run as a command");
    connect(start_, &QPushButton::clicked, this, &TrainingForm::start);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeHeading("New run"));
    layout->addWidget(scroll, 1);
    layout->addWidget(destination_);
    layout->addWidget(warnings_);
    layout->addWidget(problem_);
    layout->addWidget(command_);
    layout->addWidget(start_);
    setMinimumWidth(370);
}

void TrainingForm::showChoices() {
    const Catalogue& catalogue = session_.catalogue();
    auto corpora = importedCorpusChoices(catalogue);
    const auto likeliest =
        std::ranges::find_if(corpora, [](const Choice& choice) { return qs(choice.label).contains("train"); });
    setChoices(train_, corpora,
               chosen_.trainCorpus.empty() && likeliest != corpora.end() ? likeliest->id : chosen_.trainCorpus);
    corpora.insert(corpora.begin(), {"", "Its dev split, or a tenth held out"});
    setChoices(dev_, corpora, chosen_.devCorpus);
    setChoices(method_, methodChoices(methodNames()), chosen_.settings.method);
    setChoices(model_, startChoices(catalogue, chosen_.settings), chosen_.settings.model);
    setChoices(device_, deviceChoices(session_.store().devices(), launchFields_->launch().place),
               chosen_.settings.device);
    auto recipes = choicesOf(recipeNames());
    recipes.insert(recipes.begin(), {"", "Usual for the model"});
    setChoices(recipes_, recipes, recipe_);
}

void TrainingForm::chooseMethod() {
    TrainingSettings& chosen = chosen_.settings;
    const MethodKind before = methodNamed(std::exchange(chosen.method, chosenId(method_))).kind;
    const MethodKind kind = methodNamed(chosen.method).kind;
    const bool suitsOneKind = isTiny(chosen.model) || isServerAddress(chosen.model) || before == MethodKind::Imported ||
                              kind == MethodKind::Imported;
    if (kind != before && suitsOneKind) {
        chosen.model = usualModelFor(chosen.method);
    }
    showChoices();
    applyDefaults();
    keepDraft();
}

void TrainingForm::editPrompt() {
    try {
        showPromptDialog(this, request(), [this](const TrainingSettings& edited) {
            editor_->setSettings(edited);
            keepDraft();
        });
    } catch (const UsageError& failure) {
        problem_->setText(failure.what());
    }
}

void TrainingForm::chooseModel(int index) {
    QString model = model_->itemData(index).toString();
    if (model == qs(otherName)) {
        model = QInputDialog::getText(this, "Model", "A model on Hugging Face, such as Qwen/Qwen2.5-0.5B:");
    } else if (model == qs(otherFolder)) {
        model = QFileDialog::getExistingDirectory(this, "A model folder or a run folder");
    } else if (model == qs(otherServer)) {
        model = QInputDialog::getText(
            this, "Server",
            "The address of a server with the OpenAI protocol, such as vLLM, llama.cpp or Ollama:", QLineEdit::Normal,
            "http://localhost:8000/v1");
    } else if (model == qs(otherAnswers)) {
        model = QFileDialog::getOpenFileName(this, "Answers: predict's lines, or a table");
    }
    if (!model.trimmed().isEmpty()) {
        chosen_.settings.model = model.trimmed().toStdString();
    }
    showChoices();
    applyDefaults();
    keepDraft();
}

void TrainingForm::applyDefaults() {
    const TrainingSettings& chosen = chosen_.settings;
    std::string baseModel = chosen.model;
    for (const RunEntry& run : session_.catalogue().runs) {
        if (run.record && run.folder.path() == chosen.model) {
            baseModel = run.record->baseModel;
        }
    }
    editor_->setDefaults(
        defaultSettings(chosen.method, chosen.model,
                        recipe_.empty() ? usualRecipe(chosen.method, baseModel, chosen.loraRank > 0) : recipe_));
    const Method& method = methodNamed(chosen.method);
    summary_->setText(qs(method.summary));
    const bool isImported = method.kind == MethodKind::Imported;
    const bool loadsModel = !isImported && !isServerAddress(chosen.model);
    const auto relabel = [&](QWidget* field, const char* text) {
        qobject_cast<QLabel*>(common_->labelForField(field))->setText(text);
    };
    relabel(model_, method.trains() ? "Start from" : isImported ? "Answers" : "Model");
    relabel(train_, method.trains() ? "Train on" : isImported ? "About" : "Examples from");
    showRow(*common_, outlook_, loadsModel);
    showRow(*common_, device_, loadsModel);
    showRow(*common_, dev_, !isImported);
    showRow(*common_, editPrompt_, method.kind == MethodKind::Prompted);
    recipes_->setEnabled(method.trains());
    start_->setText(method.trains() ? "Start training" : isImported ? "Import" : "Start");
}

RunPlan TrainingForm::plan() const {
    RunPlan plan{name_->text().toStdString(), chosenId(train_), chosenId(dev_), editor_->settings()};
    plan.settings.device = chosenId(device_);
    if (methodNamed(plan.settings.method).kind == MethodKind::Imported) {
        plan.devCorpus.clear();
    }
    validate(plan.settings);
    return plan;
}

Launch TrainingForm::launch() const {
    Launch chosen = launchFields_->launch();
    chosen.device = chosenId(device_);
    validate(chosen);
    return chosen;
}

void TrainingForm::keepDraft() {
    try {
        // An adapter has a recipe of its own.
        const std::int64_t rank = editor_->settings().loraRank;
        if ((std::exchange(chosen_.settings.loraRank, rank) > 0) != (rank > 0)) {
            applyDefaults();
        }
        session_.windowState().draft = plan();
        const TrainingSettings settings = plan().settings;
        outlook_->describeRun(settings, launch().place != Launch::Place::Slurm && launch().place != Launch::Place::Ssh);
        requirePossibleRun(settings);
        Warnings warnings;
        addWarning(warnings, checkChosenSettings(settings, changedSettings(settings, editor_->defaults())));
        warnings_->display(warnings);
        problem_->clear();
    } catch (const Error& failure) {
        warnings_->display({});
        problem_->setText(failure.what());
    }
    describeServer();
    showCommand();
}

void TrainingForm::describeServer() {
    counting_.cancel();
    const bool isServed = problem_->text().isEmpty() && isServerAddress(chosen_.settings.model);
    destination_->setVisible(isServed);
    if (!isServed) {
        return;
    }
    const TrainingRequest wanted = request();
    destination_->setText(qs(describeDestination(wanted.settings)));
    counting_.ask([wanted](const Task& task) { return loadTrainingData(wanted, task).dev.items.size(); },
                  [this, settings = wanted.settings](std::size_t contexts) {
                      destination_->setText(
                          qs(describeDestination(settings) + " " + describeRequests(settings, contexts)));
                  });
}

void TrainingForm::fillIn(const RunPlan& wanted) {
    chosen_ = wanted;
    recipe_.clear();
    name_->setText(qs(wanted.name));
    showChoices();
    applyDefaults();
    editor_->setSettings(wanted.settings);
    keepDraft();
}

void TrainingForm::showCommand() {
    QString command;
    if (const CorpusEntry* train = session_.catalogue().corpus(chosenId(train_));
        train != nullptr && problem_->text().isEmpty()) {
        const CorpusEntry* dev = session_.catalogue().corpus(chosenId(dev_));
        const RunPlan wanted = plan();
        const std::filesystem::path out =
            session_.workspace().runFolder(session_.catalogue().nameForRun(wanted)).path();
        command = qs(trainCommandLine({train->file, (dev != nullptr ? dev : train)->file, out, wanted.settings},
                                      editor_->defaults(), recipe_) +
                     launchFlags(launch()));
    }
    if (command != command_->toPlainText()) {
        command_->setPlainText(command);
    }
}

TrainingRequest TrainingForm::request() const {
    const RunPlan wanted = plan();
    const auto fileOf = [&](const std::string& id) {
        const CorpusEntry* corpus = session_.catalogue().corpus(id);
        return corpus != nullptr ? corpus->file : std::filesystem::path();
    };
    return {fileOf(wanted.trainCorpus),
            fileOf(wanted.devCorpus.empty() ? wanted.trainCorpus : wanted.devCorpus),
            {},
            wanted.settings};
}

void TrainingForm::start() {
    keepDraft();
    if (!problem_->text().isEmpty()) {
        return;
    }
    RunPlan wanted = plan();
    wanted.devCorpus = wanted.devCorpus.empty() ? wanted.trainCorpus : wanted.devCorpus;
    // What the data cannot give is told here, before a run is made that would only fail.
    checking_.ask(
        [asked = request()](const Task& task) {
            const bool isImported = methodNamed(asked.settings.method).kind == MethodKind::Imported;
            return !asked.train.empty() && !isImported && loadTrainingData(asked, task).world != nullptr;
        },
        [this, wanted, how = launch()](bool /*wasChecked*/) { session_.launcher().startRun(wanted, how); });
}

} // namespace statelens
