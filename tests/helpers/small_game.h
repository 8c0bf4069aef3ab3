#pragma once

#include <string>

namespace statelens::testing {

/// A recording of a made-up game: a garage with a locked hatch to the east, and a cookhouse to the north.
inline std::string smallGame() {
    return R"json({"recording": 1, "id": "g", "game": "g", "goal": "Eat.",
 "types": {"garage": "r", "cookhouse": "r", "vault": "r", "hatch": "d", "old chest": "c", "safe": "c", "table": "s",
           "brass key": "k", "iron key": "k", "pear": "f"},
 "turns": [
  {"text": "-= Garage =-\nYou see an old chest. There is a closed hatch leading east, and an exit to the north.",
   "added": [["at", "P", "garage"], ["at", "old chest", "garage"], ["closed", "old chest"], ["in", "brass key", "old chest"],
             ["in", "iron key", "I"], ["at", "safe", "cookhouse"], ["locked", "safe"], ["match", "iron key", "safe"],
             ["at", "table", "cookhouse"], ["on", "pear", "table"], ["locked", "hatch"], ["match", "brass key", "hatch"],
             ["link", "garage", "hatch", "vault"], ["link", "vault", "hatch", "garage"], ["east_of", "vault", "garage"],
             ["west_of", "garage", "vault"], ["north_of", "cookhouse", "garage"], ["south_of", "garage", "cookhouse"]],
   "removed": [], "admissible": []},
  {"command": "inventory", "text": "You are carrying: an iron key.", "added": [], "removed": [], "admissible": []},
  {"command": "open old chest", "text": "You open the old chest, revealing a brass key.",
   "added": [["open", "old chest"]], "removed": [["closed", "old chest"]], "admissible": []},
  {"command": "take brass key from old chest", "text": "You take the brass key from the old chest.",
   "added": [["in", "brass key", "I"]], "removed": [["in", "brass key", "old chest"]], "admissible": []},
  {"command": "go north", "text": "-= Cookhouse =-\nYou see a locked safe. On the table is a pear.",
   "added": [["at", "P", "cookhouse"]], "removed": [["at", "P", "garage"]], "admissible": []},
  {"command": "inventory", "text": "You are carrying: a brass key and an iron key.", "added": [], "removed": [], "admissible": []},
  {"command": "unlock safe with iron key", "text": "You unlock the safe.",
   "added": [["closed", "safe"]], "removed": [["locked", "safe"]], "admissible": []},
  {"command": "go south", "text": "-= Garage =-\nYou see an old chest. There is a closed hatch leading east.",
   "added": [["at", "P", "garage"]], "removed": [["at", "P", "cookhouse"]], "admissible": []}]})json";
}

} // namespace statelens::testing
