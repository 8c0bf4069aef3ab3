#include "widgets/training/prompt_dialog.h"

#include "answers/prompted/prompt_drawing.h"
#include "answers/prompted/usual_prompts.h"
#include "widgets/dialogs/dialog_frame.h"
#include "widgets/session/requests.h"

#include <QPlainTextEdit>
#include <QScrollBar>

namespace statelens {
namespace {

class PromptDialog : public DialogFrame {
public:
    PromptDialog(QWidget* parent, const TrainingRequest& request)
        : DialogFrame(parent, "The prompt", "Use it"), request_(request),
          usual_(withUsualPrompts(defaultSettings(request.settings.method, request.settings.model))),
          previews_{makeCodeView("statePreview"), makeCodeView("sentencePreview")},
          problem_(makeProblemLabel("promptProblem")) {
        auto* fields = new QWidget;
        auto* column = new QVBoxLayout(fields);
        column->setContentsMargins(0, 0, 0, 0);
        for (const SettingField& field : settingFields()) {
            if ((field.name.ends_with("instruction") || field.name.ends_with("layout")) &&
                belongsTo(field.name, methodNamed(request.settings.method))) {
                addEditor(*column, field);
            }
        }
        column->addWidget(
            makeHint("{format} tells how facts are worded. A layout holds {text} and ends with {answer}. Clear a "
                     "field for the usual one; the instruction \"none\" is no instruction."));
        QTabWidget* tabs =
            makeTabs("promptPreviews", {{previews_[0], "For the state"}, {previews_[1], "For the next sentence"}});
        QWidget* preview = columnOf(
            {tabs, makeHint("A chat model gets the same turns in its own format. States shows the exact prompt "
                            "of a run at any step.")},
            0);
        content->addWidget(makeSplitter("promptDialog", Qt::Horizontal, {{fields, 2}, {preview, 3}}), 1);
        content->addWidget(problem_);
        connect(&drawing_, &Requests::failed, this, [this](const QString& message) {
            problem_->setText(message);
            actionButton->setEnabled(false);
        });
        resize(1100, 600);
        draw();
    }

    TrainingSettings settings() const {
        TrainingSettings edited = request_.settings;
        for (const auto& [member, editor] : editors_) {
            const std::string text = editor->toPlainText().trimmed().toStdString();
            edited.*member = text.empty() || text == usual_.*member ? automatic : text;
        }
        return edited;
    }

private:
    void addEditor(QVBoxLayout& column, const SettingField& field) {
        const auto member = std::get<std::string TrainingSettings::*>(field.member);
        const std::string& given = request_.settings.*member;
        auto* editor = new QPlainTextEdit(qs(given == automatic ? usual_.*member : replaced(given, "\\n", "\n")));
        editor->setObjectName(qs(field.name) + "Editor");
        editor->setAccessibleName(qs(field.label));
        editor->setTabChangesFocus(true);
        column.addWidget(makeLabel(qs(field.label)));
        column.addWidget(editor, field.name.ends_with("layout") ? 1 : 2);
        connect(editor, &QPlainTextEdit::textChanged, this, &PromptDialog::draw);
        editors_.emplace_back(member, editor);
    }

    void draw() {
        drawing_.cancel();
        drawing_.ask(
            [request = request_, edited = settings(), data = data_](const Task& task) {
                if (request.train.empty()) {
                    throw Error("Open the transcripts that the examples are to come from first.");
                }
                if (!*data) {
                    *data = loadTrainingData(request, task);
                }
                return previewPrompts(edited, **data, task);
            },
            [this](const std::array<std::string, 2>& texts) {
                problem_->clear();
                actionButton->setEnabled(true);
                for (std::size_t index = 0; index < texts.size(); ++index) {
                    const int scrolled = previews_.at(index)->verticalScrollBar()->value();
                    previews_.at(index)->setPlainText(qs(texts.at(index)));
                    previews_.at(index)->verticalScrollBar()->setValue(scrolled);
                }
            });
    }

    TrainingRequest request_;
    TrainingSettings usual_;
    std::vector<std::pair<std::string TrainingSettings::*, QPlainTextEdit*>> editors_;
    std::array<QPlainTextEdit*, 2> previews_;
    QLabel* problem_;
    /// Only the background thread touches it.
    std::shared_ptr<std::optional<TrainingData>> data_ = std::make_shared<std::optional<TrainingData>>();
    Requests drawing_;
};

} // namespace

void showPromptDialog(QWidget* parent, const TrainingRequest& request,
                      std::function<void(const TrainingSettings&)> take) {
    auto* dialog = new PromptDialog(parent, request);
    QObject::connect(dialog, &QDialog::accepted, parent,
                     [dialog, take = std::move(take)] { take(dialog->settings()); });
    dialog->open();
}

} // namespace statelens
