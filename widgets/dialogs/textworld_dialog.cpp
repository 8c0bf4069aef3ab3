#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"

#include <QFormLayout>
#include <QSpinBox>

namespace statelens {

void showTextWorldMaker(QWidget* parent, Session& session) {
    auto* dialog = new DialogFrame(parent, "Make TextWorld games", "Make games");
    const auto options = std::make_shared<RecordingOptions>();
    auto* form = new QFormLayout;
    const auto addNumber = [&](const QString& label, const char* name, int least, int most, std::int64_t value,
                               const std::function<void(int)>& take) {
        auto* box = new QSpinBox;
        box->setObjectName(name);
        box->setRange(least, most);
        box->setValue(static_cast<int>(value));
        QObject::connect(box, &QSpinBox::valueChanged, dialog, take);
        form->addRow(label, box);
    };
    const auto addField = [&](const QString& label, const char* name, int least, int most,
                              std::int64_t RecordingOptions::*field) {
        addNumber(label, name, least, most, *options.*field, [options, field](int value) { *options.*field = value; });
    };
    addField("Transcripts", "gameCount", 1, 200'000, &RecordingOptions::count);
    addField("Transcripts of each game", "gamePlays", 1, 1000, &RecordingOptions::playsPerGame);
    addField("Most commands in each", "gameCommands", 1, 1000, &RecordingOptions::commands);
    addField("Lowest level", "lowestLevel", 1, 30, &RecordingOptions::lowestLevel);
    addField("Highest level", "highestLevel", 1, 30, &RecordingOptions::highestLevel);
    addNumber("Exploration (%)", "gameExploration", 0, 100, std::lround(100 * options->explore),
              [options](int percent) { options->explore = percent / 100.0; });
    addField("Seed", "gameSeed", 0, INT_MAX, &RecordingOptions::seed);

    QLabel* status = makeLabel("Looking for the TextWorld engine…", "engineStatus");
    dialog->content->addWidget(makeHint("The real engine makes Treasure Hunter games, in a few seconds each, and plays "
                                        "them. Doors start at level 11, and keys at 21."));
    dialog->content->addLayout(form);
    dialog->content->addWidget(status);
    dialog->actionButton->setEnabled(false);

    const auto installs = std::make_shared<bool>(false);
    auto* search = new Requests;
    search->setParent(dialog);
    QObject::connect(search, &Requests::failed, status, &QLabel::setText);
    search->ask(
        [](const Task& task) -> std::string {
            try {
                return findTextWorld(task), "";
            } catch (const TextWorldMissing& missing) {
                return missing.what();
            }
        },
        [=](const std::string& offer) {
            *installs = !offer.empty();
            status->setText(qs(offer));
            dialog->actionButton->setText(*installs ? "Install it and make games" : "Make games");
            dialog->actionButton->setEnabled(true);
        });
    QObject::connect(dialog, &QDialog::accepted, &session,
                     [&session, options, installs] { session.importer().makeTextWorld(*options, *installs); });
    dialog->resize(480, 0);
    dialog->open();
}

} // namespace statelens
