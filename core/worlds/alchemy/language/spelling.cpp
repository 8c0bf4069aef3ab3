#include "worlds/alchemy/language/spelling.h"

#include "support/strings.h"

#include <algorithm>

namespace statelens::alchemy {
namespace {

constexpr std::string_view commonestWords =
    "beaker beakers chemical chemicals liquid contents mixture units drain throw empty remove discard brown green "
    "orange purple violet yellow three first second third fourth fifth sixth seventh leftmost rightmost middle "
    "remaining together right";
/// These are so short that a new first letter gives another word more often than not.
constexpr std::string_view commonestShortWords = "pour dump unit into from half left last";

constexpr std::string_view wordsOftenRunOn = "the from beaker chemical liquid unit units last";

/// A new word in the lexicon or in the lists above can bring new lookalikes. judge_test finds them with a word list.
constexpr std::string_view lookalikes =
    "ads afr ahs alow aright aws baker bakers ballance beaked beakier beamer beamers bearer bearers beater beaters "
    "beaver beavers becker bellow ben bene bethe biddle bigg bight bitt bleaker blown booth brain brawn breaker "
    "breakers bright brow browne browny brows btu butt cann cation cerate cerates closets concents consents contends "
    "contests contexts convents cpu crown dad dads damp darin derain diddle dight discord donn doon drail drawn drin "
    "drown duma dumb dumpy dup eben elt erst ese fellow fiddle fifty fight fil filed filth finnish firs firsts firth "
    "fist fixture flaks flom forth fra fright froe frog frome fromm fros frow frown furth garb gary geos gheen givee "
    "grain grange gree greed greek greene greeny greer grees greet grown gte haaf haas hadn haff hal hale halfa halfs "
    "hall halm halo hals halt hight info ingo inro int inti intr intro ito juts kep kiddle knits lant las lase lash "
    "lass lasts lat lats leaker leakers leat leats lect lefte lefts lefty lent lept les lien liens lift list litter "
    "litters loft lost lust maed meddle mellow mergee middled middler middles might moore mots muddle nad nay night "
    "nits noe noes nott odes oding ont option orangey orangs orangy oto outlast pervious perviously piddle pight "
    "piolet plur poor pouf pouk pout prat prats precent preen premove prue puer puls puree purfle purpled purpler "
    "purply putt rae rain range redd redds reed reeds reen reest regaining remailing remanning remote remover "
    "retaining rets rewove richt riddle righto rights righty saame seconde secondi secondo seconds secund seethe "
    "sevenths seventy sight sith siting sixte sixty sloot snits soliquid somme spoot steep steeps sue sued suing tael "
    "tallets teen tela tenn thees therefrom thirl thraw threep threes threne thro throb tiddle tight til tinny tiree "
    "tis toko tosed tosing tow train tree treen trow tyree umpty unfit unfits uni uniat uniats unio unis unitas unite "
    "unites unity univ unix unlit unwit unwits vail vails veery verry vila vilas violent violer violets volet watter "
    "weaker weer wheen wherefrom widdle wight wright wroth wto yellowy";

bool isListed(std::string_view word, std::string_view list) {
    return findWords(list, word) != std::string_view::npos;
}

} // namespace

bool isSlipFor(std::string_view typed, std::string_view meant) {
    constexpr std::size_t fewestLetters = 3;
    if (std::min(typed.size(), meant.size()) < fewestLetters || typed == meant) {
        return false;
    }
    const std::size_t shared = std::ranges::mismatch(typed, meant).in1 - typed.begin();
    const auto isCommon = [&] {
        return isListed(meant, commonestWords) || (shared > 0 && isListed(meant, commonestShortWords));
    };
    const std::string_view longerRest = (typed.size() > meant.size() ? typed : meant).substr(shared);
    const std::string_view shorterRest = (typed.size() > meant.size() ? meant : typed).substr(shared);
    if (typed.size() != meant.size()) {
        const bool isDoubling = shared > 0 && longerRest[0] == meant[shared - 1];
        return longerRest.substr(1) == shorterRest && (isDoubling || isCommon());
    }
    if (longerRest.substr(1) == shorterRest.substr(1)) {
        return isCommon();
    }
    return longerRest[0] == shorterRest[1] && longerRest[1] == shorterRest[0] &&
           longerRest.substr(2) == shorterRest.substr(2);
}

bool mayLackSpaceBefore(std::string_view word) {
    return isListed(word, wordsOftenRunOn);
}

bool isLookalike(std::string_view spelling) {
    return isListed(spelling, lookalikes);
}

} // namespace statelens::alchemy
