#include "widgets/compare/fact_editor.h"

#include "support/files.h"
#include "widgets/session/own_layers.h"

#include <QCompleter>
#include <QStringListModel>

#include <set>

namespace statelens {
namespace {

/// The corpus's entities, attributes and values.
std::array<QStringList, 3> vocabularyOf(const Corpus& corpus, const Task& task) {
    constexpr std::size_t mostWords = 5000;
    std::array<std::set<std::string_view>, 3> words;
    for (const Transcript& transcript : corpus.transcripts) {
        throwIfStopped(task.stop);
        for (const Step& step : transcript.steps) {
            for (const auto& [layer, state] : step.states) {
                for (const Fact& fact : *state) {
                    auto* known = words.data();
                    for (const std::string* part : {&fact.entity, &fact.attribute, &fact.value}) {
                        known->size() < mostWords ? void(known->insert(*part)) : void();
                        ++known;
                    }
                }
            }
        }
    }
    std::array<QStringList, 3> lists;
    for (std::size_t part = 0; part < lists.size(); ++part) {
        std::ranges::transform(words.at(part), std::back_inserter(lists.at(part)),
                               [](std::string_view word) { return qs(std::string(word)); });
    }
    return lists;
}

QStringListModel& completionsOf(const QLineEdit& field) {
    return *static_cast<QStringListModel*>(field.completer()->model());
}

} // namespace

FactEditor::FactEditor(Session& session, LayerColumns& columns)
    : Panel(session), columns_(columns), layers_(makeCombo("ownLayer")), sources_(makeCombo("acceptedSource")),
      train_(makeButton("Train on it…", "trainOnLayer")), export_(makeButton("Export…", "exportLayer")),
      problem_(makeProblemLabel("editProblem")) {
    layers_->setEditable(true);
    layers_->setInsertPolicy(QComboBox::NoInsert);
    layers_->setMinimumContentsLength(8);
    layers_->setEditText("mine");
    for (std::size_t part = 0; part < fields_.size(); ++part) {
        QLineEdit* field = fields_.at(part) = new QLineEdit;
        field->setPlaceholderText(std::array{"Entity", "Attribute", "Value"}.at(part));
        field->setObjectName("fact" + field->placeholderText());
        field->setCompleter(new QCompleter(QStringList(), field));
        field->completer()->setCaseSensitivity(Qt::CaseInsensitive);
        field->completer()->setFilterMode(Qt::MatchContains);
        connect(field, &QLineEdit::returnPressed, this,
                [this, field] { field == fields_.back() ? setFact(false) : void(focusNextChild()); });
    }
    QPushButton* set = makeButton("Set", "setFact");
    QPushButton* remove = makeButton("Remove", "removeFact");
    QPushButton* accept = makeButton("Accept", "acceptState", Qt::CTRL | Qt::Key_Return);
    QPushButton* clear = makeButton("Clear the step", "clearStep");
    QPushButton* undo = makeButton("Undo", "undo");
    QPushButton* redo = makeButton("Redo", "redo");
    setLayout(
        rowOf({columnOf({rowOf({makeLabel("Your layer"), layers_, train_, export_, nullptr, accept, sources_, clear}),
                         rowOf({fields_[0], fields_[1], fields_[2], set, remove, undo, redo}), problem_},
                        -1)}));
    layout()->setContentsMargins(0, 0, 0, 0);
    complain({});

    const QUndoStack& history = session.ownLayers().history();
    undo->setEnabled(false);
    redo->setEnabled(false);
    connect(&history, &QUndoStack::canUndoChanged, undo, &QWidget::setEnabled);
    connect(&history, &QUndoStack::canRedoChanged, redo, &QWidget::setEnabled);
    connect(undo, &QPushButton::clicked, &history, &QUndoStack::undo);
    connect(redo, &QPushButton::clicked, &history, &QUndoStack::redo);
    connect(set, &QPushButton::clicked, this, [this] { setFact(false); });
    connect(remove, &QPushButton::clicked, this, [this] { setFact(true); });
    connect(accept, &QPushButton::clicked, this, &FactEditor::acceptState);
    connect(clear, &QPushButton::clicked, this, [this] { save(std::nullopt, "clearing a step"); });
    connect(train_, &QPushButton::clicked, this,
            [this] { session_.trainOnLayer(layer(), session_.ownLayers().layers().at(layer())); });
    connect(export_, &QPushButton::clicked, this, &FactEditor::exportLayer);
    connect(&exporting_, &Requests::failed, &session, &Session::problem);
    follow(layers_, &QComboBox::editTextChanged);
    follow(&columns, &LayerColumns::changed);
    follow(&session.ownLayers(), &OwnLayers::changed);
}

std::string FactEditor::layer() const {
    return layers_->currentText().simplified().toStdString();
}

void FactEditor::offer(const Fact& fact) {
    fields_[0]->setText(qs(fact.entity));
    fields_[1]->setText(qs(fact.attribute));
    fields_[2]->setText(qs(fact.value));
}

void FactEditor::refresh() {
    const OwnLayers& own = session_.ownLayers();
    setEnabled(own.isReady());
    if (corpus_.lock() != session_.corpus() && own.isReady()) {
        learnVocabulary();
        const QSignalBlocker quiet(layers_);
        layers_->clear();
        layers_->setEditText(own.layers().empty() ? "mine" : qs(own.layers().begin()->first));
    }
    for (const auto& [name, layerStates] : own.layers()) {
        if (const QString typed = layers_->currentText(); layers_->findText(qs(name)) < 0) {
            const QSignalBlocker quiet(layers_);
            layers_->addItem(qs(name));
            layers_->setEditText(typed);
        }
    }
    std::vector<Choice> sources;
    for (const LayerColumn& column : columns_.columns()) {
        sources.push_back({column.title, column.title});
    }
    sources.push_back({"\n", "your step before"});
    setChoices(sources_, sources, sources_->count() > 1 ? chosenId(sources_) : "");
    train_->setEnabled(own.layers().contains(layer()) && !own.layers().at(layer())->empty());
    export_->setEnabled(train_->isEnabled());
}

void FactEditor::learnVocabulary() {
    corpus_ = session_.corpus();
    learning_.cancel();
    learning_.ask([corpus = session_.corpus()](const Task& task) { return vocabularyOf(*corpus, task); },
                  [this](const std::array<QStringList, 3>& lists) {
                      for (std::size_t part = 0; part < fields_.size(); ++part) {
                          completionsOf(*fields_.at(part)).setStringList(lists.at(part));
                      }
                  });
}

void FactEditor::setFact(bool removes) {
    const auto typed = [&](std::size_t part) { return fields_.at(part)->text().simplified().toStdString(); };
    const Fact fact{typed(0), typed(1), typed(2)};
    if (fact.entity.empty() || fact.attribute.empty() || (fact.value.empty() && !removes)) {
        complain("A fact needs an entity, an attribute and a value.");
        return;
    }
    const State* present = session_.ownLayers().stateAt(layer(), session_.example().value());
    State facts = present != nullptr ? *present : State();
    const auto erased = std::erase_if(
        facts, [&](const Fact& old) { return old.entity == fact.entity && old.attribute == fact.attribute; });
    if (removes && erased == 0) {
        complain("Your layer has no such fact at this step. Accept a state first, to start from it.");
        return;
    }
    facts.insert(facts.end(), removes ? 0 : 1, fact);
    for (const QLineEdit* field : fields_) {
        if (const QStringList known = completionsOf(*field).stringList(); !known.contains(field->text().simplified())) {
            completionsOf(*field).setStringList(known + QStringList{field->text().simplified()});
        }
    }
    save(asSortedSet(std::move(facts)), removes ? "removing a fact" : "setting a fact");
}

void FactEditor::acceptState() {
    const Example example = session_.example().value();
    const State* state = nullptr;
    if (const auto index = static_cast<std::size_t>(sources_->currentIndex()); index < columns_.columns().size()) {
        const auto& layerStates = columns_.columns()[index].layerStates;
        state = layerStates && layerStates->contains(example) ? layerStates->at(example).get() : nullptr;
    } else {
        for (std::size_t step = example.step; state == nullptr && step-- > 0;) {
            state = session_.ownLayers().stateAt(layer(), {example.transcript, step});
        }
    }
    state != nullptr ? save(*state, "accepting a state") : complain("There is no such state to accept at this step.");
}

void FactEditor::save(std::optional<State> facts, const QString& what) {
    try {
        if (layer().empty() || layer() == automaticLayer) {
            throw Error("Give your layer a name, other than \"auto\".");
        }
        worldOf(*session_.transcript()).checkState(facts.value_or(State()));
    } catch (const Error& failure) {
        complain(failure.what());
        return;
    }
    complain({});
    session_.ownLayers().edit(layer(), session_.example().value(), std::move(facts), what);
    columns_.showOwnLayer(layer());
}

void FactEditor::complain(const QString& problem) {
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
}

void FactEditor::exportLayer() {
    askWhereToSave(this, qs(layer() + ".jsonl"), "Transcripts (*.jsonl)",
                   [this, corpus = session_.corpus(), name = layer(),
                    layerStates = session_.ownLayers().layers().at(layer())](const std::string& file) {
                       exporting_.ask([=](const Task&) {
                           writeFileAtomically(file, toNativeText(withLayer(*corpus, name, *layerStates).transcripts));
                       });
                   });
}

} // namespace statelens
