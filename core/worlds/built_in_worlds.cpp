// The one list of the worlds that come with StateLens.

#include "support/error.h"
#include "worlds/alchemy/alchemy_world.h"
#include "worlds/boxes/boxes_world.h"
#include "worlds/generic_world.h"
#include "worlds/pddl/pddl_world.h"
#include "worlds/slot_world.h"
#include "worlds/textworld/text_world.h"
#include "worlds/trip_world.h"

#include <array>

namespace statelens {
namespace {

/// The worlds whose wording depends on the edition.
struct WordedWorlds {
    explicit WordedWorlds(Edition edition)
        : textWorld(edition), trip(edition), recipes("recipes", edition), openPi("openpi", edition),
          proPara("propara", edition), generic("generic", edition) {}

    TextWorld textWorld;
    TripWorld trip;
    GenericWorld recipes;
    GenericWorld openPi;
    GenericWorld proPara;
    GenericWorld generic;
};

std::array<const World*, 11> allWorlds(Edition edition) {
    static const AlchemyWorld alchemy;
    static const SlotWorld scene = SlotWorld::scene();
    static const SlotWorld tangrams = SlotWorld::tangrams();
    static const boxes::BoxesWorld boxes;
    static const pddl::PddlWorld blocks(blocksWorldFiles(), pddl::Origin::BuiltIn);
    static const WordedWorlds first(Edition::First);
    static const WordedWorlds current(currentEdition);
    const WordedWorlds& worded = edition == Edition::First ? first : current;
    return {&alchemy,        &scene,          &tangrams,      &worded.textWorld,
            &worded.trip,    &worded.recipes, &worded.openPi, &worded.proPara,
            &worded.generic, &boxes,          &blocks};
}

} // namespace

std::vector<std::string> domainNames() {
    std::vector<std::string> names;
    for (const World* world : allWorlds(currentEdition)) {
        names.push_back(world->name());
    }
    return names;
}

const World& worldNamed(std::string_view domain, Edition edition) {
    for (const World* world : allWorlds(edition)) {
        if (world->name() == domain) {
            return *world;
        }
    }
    throw Error(concat("there is no domain \"", domain, "\"; the domains are ", join(domainNames(), ", "),
                       ", and --world names a folder with one of your own"));
}

} // namespace statelens
