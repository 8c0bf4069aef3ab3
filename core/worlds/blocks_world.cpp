// The blocks world that comes with StateLens.

#include "support/embedding.h"
#include "worlds/world_files.h"

namespace statelens {

BUNDLE(blocksDomain, "resources/worlds/blocks/domain.pddl")
BUNDLE(blocksWording, "resources/worlds/blocks/wording.json")
BUNDLE(blocksOnTable, "resources/worlds/blocks/problems/table.pddl")
BUNDLE(blocksInTowers, "resources/worlds/blocks/problems/towers.pddl")

WorldFiles blocksWorldFiles() {
    return {{"domain.pddl", std::string(blocksDomain())},
            {"wording.json", std::string(blocksWording())},
            {{"table.pddl", std::string(blocksOnTable())}, {"towers.pddl", std::string(blocksInTowers())}}};
}

} // namespace statelens
