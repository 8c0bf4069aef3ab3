#include "support/files.h"
#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"
#include "widgets/dialogs/wording_table.h"
#include "widgets/parts/open_dialog.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace statelens {
namespace {

/// A world as it is worded now, with a short walk in it.
struct WorldSample {
    std::shared_ptr<const World> world;
    std::optional<Transcript> walk;
    std::string text;
};

WorldSample sampleOf(const WorldFiles& files, std::uint64_t seed, std::size_t scramble, const Task& task) {
    constexpr std::size_t sentences = 6;
    WorldSample sample{makeWorld(files)};
    if (files.problems.empty()) {
        sample.text = "There is no problem to start from. Put one beside the domain, or into a folder \"problems\", "
                      "and open the world again.";
        return sample;
    }
    const Transcript& walk =
        sample.walk.emplace(generateCorpus(*sample.world, 1, seed, {sentences, scramble}, task).transcripts.front());
    for (const Step& step : walk.steps) {
        sample.text += step.text + (&step == walk.steps.data() ? "\n\n" : "\n");
    }
    sample.text += "\nNow " + join(sample.world->statePhrases(*walk.steps.back().state(goldLayer)), ", ") + ".";
    return sample;
}

class WorldDialog : public DialogFrame {
public:
    WorldDialog(QWidget* parent, Session& session, WorldFiles files)
        : DialogFrame(parent, "World", "Generate"), session_(session), files_(std::move(files)) {
        layOut();
        allowUse(false);
        connect(&sampling_, &Requests::failed, this, [this](const QString& message) {
            problem_->setText(message);
            allowUse(false);
        });
        connect(&asking_, &Requests::failed, verdict_, &QLabel::setText);
        connect(&saving_, &Requests::failed, problem_, &QLabel::setText);
        sampling_.ask([files = files_](const Task&) { return parseJson(completeWording(files), files.wording.path); },
                      [this](Json wording) {
                          table_->setWording(std::move(wording));
                          sample();
                      });
        connect(table_, &WordingTable::edited, this, [this] {
            files_.wording.text = table_->wordingText();
            sample();
        });
        connect(seed_, &QSpinBox::valueChanged, this, &WorldDialog::sample);
        connect(scramble_, &QSpinBox::valueChanged, this, &WorldDialog::sample);
        connect(sentence_, &QLineEdit::textChanged, this, &WorldDialog::judge);
        connect(open_, &QPushButton::clicked, this, &WorldDialog::openTranscripts);
        connect(save_, &QPushButton::clicked, this, &WorldDialog::saveWording);
        connect(this, &QDialog::accepted, this, [this] {
            const TranscriptShape shape{static_cast<std::size_t>(length_->value()),
                                        static_cast<std::size_t>(scramble_->value())};
            session_.importer().generateIn(files_, count_->value(), seed_->value(), shape);
        });
    }

protected:
    /// Enter ends a sentence that is being tried or edited, and must not close the dialog.
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
            DialogFrame::keyPressEvent(event);
        }
    }

private:
    void layOut() {
        sampleView_->setObjectName("sampleSentences");
        sampleView_->setReadOnly(true);
        sentence_->setObjectName("triedSentence");
        sentence_->setPlaceholderText("Try a sentence that comes next");
        QWidget* left = columnOf(
            {makeHeading("Wording"), table_,
             makeHint(
                 "{1} is the first parameter, and | parts several wordings. A predicate without words is never told.")},
            1);
        QWidget* right = columnOf({makeHeading("A sample"), sampleView_, sentence_, verdict_}, 1);
        content->addWidget(makeSplitter("worldParts", Qt::Horizontal, {{left, 3}, {right, 2}}), 1);
        content->addWidget(problem_);
        content->addLayout(rowOf({makeLabel("Transcripts"), count_, makeLabel("Sentences"), length_,
                                  makeLabel("Untold moves"), scramble_, makeLabel("Seed"), seed_, nullptr}));
        buttons->addButton(open_, QDialogButtonBox::ActionRole);
        buttons->addButton(save_, QDialogButtonBox::ActionRole);
        resize(1100, 620);
    }

    void allowUse(bool isSound) {
        actionButton->setEnabled(isSound && sample_.walk);
        open_->setEnabled(isSound);
        save_->setEnabled(isSound);
    }

    void sample() {
        sampling_.cancel();
        sampling_.ask([files = files_, seed = seed_->value(), scramble = scramble_->value()](
                          const Task& task) { return sampleOf(files, seed, scramble, task); },
                      [this](WorldSample made) {
                          sample_ = std::move(made);
                          setWindowTitle("The world " + qs(sample_.world->name()));
                          sampleView_->setPlainText(qs(sample_.text));
                          problem_->clear();
                          allowUse(true);
                          judge();
                      });
    }

    void judge() {
        asking_.cancel();
        if (!sample_.walk || sentence_->text().trimmed().isEmpty()) {
            verdict_->clear();
            return;
        }
        asking_.ask(
            [walk = *sample_.walk, sentence = sentence_->text().toStdString()](const Task&) {
                return worldOf(walk).simulator().judge(walk, walk.steps.size() - 1, sentence, Strictness::Forgiving);
            },
            [this](const Judgement& judgement) {
                verdict_->setText(qs(concat(judgement.verdict == Verdict::Coherent ? "✓ " : "✗ ",
                                            nameOf(judgement.verdict), ": ", judgement.reason)));
            });
    }

    void openTranscripts() {
        askForFile(this, "Transcripts of this world", {}, [this](const QString& path) {
            session_.importer().importInto(files_, path);
            reject();
        });
    }

    void saveWording() {
        askWhereToSave(this, qs(files_.wording.path.string()), "JSON (*.json)", [this](const std::string& path) {
            saving_.ask([path, text = table_->wordingText()](const Task&) { writeFileAtomically(path, text); });
        });
    }

    Session& session_;
    WorldFiles files_;
    WorldSample sample_;
    WordingTable* table_ = new WordingTable;
    QPlainTextEdit* sampleView_ = new QPlainTextEdit;
    QLineEdit* sentence_ = new QLineEdit;
    QLabel* verdict_ = makeLabel({}, "triedVerdict");
    QLabel* problem_ = makeProblemLabel("worldProblem");
    QSpinBox* count_ = makeSpinBox("worldCount", 1, 200'000, 1000);
    QSpinBox* length_ = makeSpinBox("worldLength", 1, 10'000, 8);
    QSpinBox* scramble_ = makeSpinBox("worldScramble", 0, 10'000, 0);
    QSpinBox* seed_ = makeSpinBox("worldSeed", 0, INT_MAX, 1);
    QPushButton* open_ = makeButton("Open transcripts of it…", "openInWorld");
    QPushButton* save_ = makeButton("Save the wording…", "saveWording");
    Requests sampling_;
    Requests asking_;
    Requests saving_;
};

} // namespace

void showWorld(QWidget* parent, Session& session, const WorldFiles& files) {
    (new WorldDialog(parent, session, files))->open();
}

} // namespace statelens
