#include "widgets/states/state_picture.h"

#include "widgets/states/beaker_painting.h"
#include "widgets/states/bench_view.h"
#include "widgets/states/objects_view.h"
#include "widgets/states/rooms_view.h"

namespace statelens {

StatePicture::StatePicture(Session& session, const StateGridModel& model, const QString& roomsName)
    : model_(model), whose_(titled(makeCombo(roomsName + "Whose"), "Whose state is drawn")),
      scenes_{new RoomsView(session, model, roomsName), new ObjectsView(session, model, roomsName + "Objects")} {
    setLayout(rowOf({makeCard(makeHeading("The world"),
                              columnOf({new BenchView(session, model), scenes_[0], scenes_[1]}, -1), whose_)}));
    layout()->setContentsMargins(0, 0, 0, 0);
    connect(&model, &StateGridModel::modelReset, this, &StatePicture::refresh);
    connect(whose_, &QComboBox::currentIndexChanged, this, &StatePicture::refresh);
}

void StatePicture::refresh() {
    const World* world = model_.transcript() ? &worldOf(*model_.transcript()) : nullptr;
    const bool hasScene = world != nullptr && (world->name() == textworld::domainName || hasStateGraph(*world));
    setVisible(hasScene || (world != nullptr && world->name() == alchemy::domainName));
    // Beakers are small enough for gold and every run to stand together. Of a map there is room for one.
    std::vector<Choice> choices{{"", "Gold, with errors"}};
    for (const ShownRun& shown : model_.runs()) {
        choices.push_back({shown.run.id, "As " + shown.letter + " has it"});
    }
    setChoices(whose_, choices, chosenId(whose_));
    whose_->setVisible(hasScene && !model_.runs().empty());
    for (StateScene* scene : scenes_) {
        scene->drawRun(whose_->currentIndex() > 0 ? std::optional<std::size_t>(whose_->currentIndex() - 1)
                                                  : std::nullopt);
    }
}

} // namespace statelens
