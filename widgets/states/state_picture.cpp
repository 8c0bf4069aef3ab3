#include "widgets/states/state_picture.h"

#include "widgets/parts/controls.h"
#include "widgets/states/beaker_painting.h"
#include "widgets/states/bench_view.h"
#include "widgets/states/objects_view.h"
#include "widgets/states/rooms_view.h"

namespace statelens {

QWidget* makeStatePicture(Session& session, const StateGridModel& model, const QString& roomsName) {
    QWidget* picture = columnOf({new BenchView(session, model), new RoomsView(session, model, roomsName),
                                 new ObjectsView(session, model, roomsName + "Objects")},
                                -1);
    QObject::connect(&session, &Session::selectionChanged, picture, [&session, picture] {
        const std::string domain = session.transcript() ? session.transcript()->domain : "";
        picture->setVisible(domain == alchemy::domainName || domain == textworld::domainName ||
                            (session.transcript() && hasStateGraph(worldOf(*session.transcript()))));
    });
    return picture;
}

} // namespace statelens
