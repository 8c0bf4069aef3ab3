#include "widgets/transcripts/model_input_panel.h"

#include "hub/model_hub.h"
#include "training/method.h"
#include "widgets/parts/choices.h"

namespace statelens {

ModelInputPanel::ModelInputPanel(Session& session, const QComboBox* layers)
    : session_(session), layers_(layers), models_(makeCombo("inputModel")), methods_(makeCombo("inputMethod")),
      step_(new QSpinBox), view_(titled(new QTextBrowser, "The model's input")) {
    view_->setObjectName("modelInput");
    models_->setMinimumContentsLength(24);
    setChoices(methods_, methodChoices(trainingMethodNames()), "multitask");
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(
        rowOf({makeLabel("Model"), models_, makeLabel("Method"), methods_, makeLabel("Step"), step_, nullptr}));
    layout->addWidget(view_, 1);
    layout->addWidget(makeHint("Shading parts the tokens, and · is a space. Hover over a token for its id."));

    for (const QComboBox* box : std::initializer_list<const QComboBox*>{models_, methods_, layers}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ModelInputPanel::refresh);
    }
    connect(step_, &QSpinBox::valueChanged, this,
            [this](int step) { session_.selection().selectCell(step, session_.selection().entity()); });
    connect(&session.selection(), &SelectionModel::changed, this, &ModelInputPanel::refresh);
    connect(&encoding_, &Requests::failed, view_, &QTextBrowser::setPlainText);
}

void ModelInputPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void ModelInputPanel::refresh() {
    encoding_.cancel();
    const std::shared_ptr<const Transcript> transcript = session_.selection().transcript();
    if (!isVisible() || transcript == nullptr) {
        view_->clear();
        return;
    }
    setChoices(models_, modelChoices(session_.catalogue()), chosenId(models_));
    const std::size_t step = session_.selection().step();
    const QSignalBlocker quiet(step_);
    step_->setRange(0, static_cast<int>(transcript->steps.size()) - 1);
    step_->setValue(static_cast<int>(step));
    // Without annotations, only the text methods have anything to show.
    const std::string method =
        layers_->count() == 0 && methodNamed(chosenId(methods_)).needsStates() ? "text" : chosenId(methods_);
    encoding_.ask(
        [transcript, step, method, cache = cache_, corpus = session_.selection().corpus(), model = chosenId(models_),
         layer = chosenId(layers_)](const Task& task) {
            TrainingSettings settings = defaultSettings(method, model);
            settings.layer = layer.empty() ? goldLayer : layer;
            if (!cache->codec || cache->corpus.lock() != corpus || cache->settings != settings) {
                *cache = {corpus, settings, codecFor(settings, *corpus, locateTokenizer, task)};
            }
            return modelInput(*transcript, step, settings, *cache->codec);
        },
        [this](const std::vector<InputPart>& parts) { display(parts); });
}

void ModelInputPanel::display(const std::vector<InputPart>& parts) {
    view_->clear();
    QTextCursor cursor(view_->document());
    QTextCharFormat heading;
    heading.setFontWeight(QFont::Bold);
    for (const InputPart& part : parts) {
        cursor.insertText(qs(concat(part.name, ": ", part.tokens.size(), " tokens",
                                    part.isCut ? ", cut to the model's length" : "", "\n")),
                          heading);
        for (std::size_t index = 0; index < part.tokens.size(); ++index) {
            QTextCharFormat format;
            format.setBackground(design::faint(design::colour(Role::Control), index % 2 == 0 ? 90 : 25));
            format.setToolTip(QString("id %1").arg(part.tokens[index].id));
            // The zero-width space lets a line break between tokens.
            cursor.insertText(qs(part.tokens[index].text).replace(' ', "·").replace('\n', "↵") + QChar(0x200b), format);
        }
        cursor.insertText("\n\n", QTextCharFormat());
    }
    view_->moveCursor(QTextCursor::Start);
}

} // namespace statelens
