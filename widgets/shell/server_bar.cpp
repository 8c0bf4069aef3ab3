#include "widgets/shell/server_bar.h"

#include "answers/served/server.h"
#include "widgets/dialogs/dialog_frame.h"

#include <QCheckBox>

namespace statelens {

ServerBar::ServerBar(Session& session) : session_(session) {
    setObjectName("serverBar");
    setLook(this, "note");
    QPushButton* review = makeButton("Review…", "reviewServers");
    QHBoxLayout* row =
        rowOf({makeLabel("This workspace has runs that ask a server. They send nothing until you agree, and "
                         "until then give only the answers that they have kept."),
               review});
    row->setStretch(0, 1);
    setLayout(row);
    hide();
    connect(review, &QPushButton::clicked, this, &ServerBar::review);
    connect(&session.store(), &WorkspaceStore::catalogueChanged, this,
            [this] { setVisible(!session_.catalogue().awaitedAgreements.empty()); });
}

void ServerBar::review() {
    std::map<std::string, std::vector<AwaitedAgreement>> byDestination;
    for (const AwaitedAgreement& awaited : session_.catalogue().awaitedAgreements) {
        byDestination[describeDestination(awaited.settings)].push_back(awaited);
    }
    auto* dialog = new DialogFrame(this, "Servers", "Agree to the ticked ones");
    dialog->content->addWidget(
        makeHint("States then takes a request for each step in view, and Generations 5 for the selected step. "
                 "Evaluating or surveying takes about 6 for each context. No answer is asked for twice."));
    std::vector<std::pair<QCheckBox*, std::vector<AwaitedAgreement>>> choices;
    for (const auto& [destination, runs] : byDestination) {
        auto* box = new QCheckBox;
        box->setObjectName("agreeToServer");
        box->setAccessibleName(qs(destination));
        QHBoxLayout* row =
            rowOf({box, makeLabel(qs(concat(destination, " Runs: ", runs.size(), ".")), "serverDestination")});
        row->setStretch(1, 1);
        dialog->content->addLayout(row);
        choices.emplace_back(box, runs);
    }
    connect(dialog, &QDialog::accepted, this, [this, choices] {
        std::vector<AwaitedAgreement> agreed;
        for (const auto& [box, runs] : choices) {
            if (box->isChecked()) {
                agreed.insert(agreed.end(), runs.begin(), runs.end());
            }
        }
        session_.launcher().agreeToServers(std::move(agreed));
    });
    dialog->setMinimumWidth(620);
    dialog->open();
}

} // namespace statelens
