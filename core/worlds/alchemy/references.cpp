#include "worlds/alchemy/references.h"

#include "support/strings.h"
#include "worlds/alchemy/wording.h"

#include <algorithm>

namespace statelens::alchemy {
namespace {

using Positions = std::vector<std::size_t>;

const Positions everyPosition{0, 1, 2, 3, 4, 5, 6};

template <typename Test>
Positions where(Positions positions, Test test) {
    std::erase_if(positions, [&](std::size_t position) { return !test(position); });
    return positions;
}

/// Those of the positions that are allowed. Without a list, all are.
Positions among(const Positions& positions, const std::optional<Positions>& allowed) {
    return where(positions, [&](std::size_t at) { return !allowed || std::ranges::count(*allowed, at) > 0; });
}

bool holdsAll(const Beaker& units, const std::vector<Colour>& colours) {
    return std::ranges::all_of(colours, [&](Colour colour) { return std::ranges::count(units, colour) > 0; });
}

bool isMixture(const Beaker& units) {
    return coloursIn(units).size() > 1 || holdsAll(units, {Colour::Brown});
}

/// The one at the description's rank, or the two nearest the middle of an even number.
Positions pick(const Positions& row, const Description& description) {
    if (description.side == Side::Middle && !row.empty()) {
        return {row[(row.size() - 1) / 2], row[row.size() / 2]};
    }
    const int rank = description.rank.value_or(1);
    if (rank < 1 || rank > std::ssize(row)) {
        return {};
    }
    return {row[description.side == Side::Right ? row.size() - rank : rank - 1]};
}

class Resolver {
public:
    Resolver(const Reference& reference, const Scene& scene, std::optional<std::size_t> source)
        : reference_(reference), scene_(scene), source_(source) {
        for (const Description& part : reference.parts) {
            colours_.insert(colours_.end(), part.colours.begin(), part.colours.end());
        }
        if (colours_.empty() && source && any(&Description::isOfThatColour)) {
            colours_ = scene.bench[*source];
        }
        colours_ = coloursIn(colours_);
    }

    Referents resolve() const {
        if (holding(colours_).empty() && !colours_.empty()) {
            return {.obstacle = "no beaker holds " + colourList(colours_)};
        }
        std::optional<Positions> named;
        std::optional<Positions> tied;
        for (const Description& part : reference_.parts) {
            const auto located = locate(part);
            if (located && located->positions.empty()) {
                return *located;
            }
            if (located) {
                named = among(located->positions, named);
                tied = among(located->best(), tied);
            }
        }
        if (named && named->empty()) {
            return {.obstacle = "it names two different beakers as one"};
        }
        // A pronoun yields to a position, as in "that of the fifth beaker".
        if (!named && (!describesContents() || (any(&Description::isPronoun) && colours_.empty()))) {
            Referents last = topic();
            const bool isSpent = !last.positions.empty() && scene_.bench[last.positions.front()].empty();
            // "What remains" is not in a beaker that has just been emptied.
            if (isSpent && any(&Description::isRemaining) && holding({}).size() == 1) {
                return {holding({})};
            }
            if (isAnyBeaker()) {
                last.tied = holding({});
            }
            return last;
        }
        const bool mayBeEmpty = std::ranges::count(reference_.parts, 0, &Description::volume) > 0;
        Referents referents = byContents(named ? *named : byPreference(mayBeEmpty ? everyPosition : holding(colours_)));
        referents.tied = tied ? byContents(*tied).positions : bestFitting(referents.positions);
        return referents;
    }

private:
    bool any(bool Description::*flag) const { return std::ranges::any_of(reference_.parts, flag); }

    bool isAnyBeaker() const {
        return !any(&Description::isRecent) && !any(&Description::isPronoun) &&
               std::ranges::any_of(reference_.parts,
                                   [](const Description& part) { return part.isIndefinite && part.isVessel; });
    }

    bool describesContents() const {
        return !colours_.empty() || std::ranges::any_of(reference_.parts, [](const Description& part) {
            return part.isMixture || part.isOther || part.volume || part.size != Size::Any ||
                   (part.isRemaining && part.isVessel);
        });
    }

    Positions holding(const std::vector<Colour>& colours) const {
        return where(everyPosition,
                     [&](std::size_t at) { return !scene_.bench[at].empty() && holdsAll(scene_.bench[at], colours); });
    }

    /// How many instructions ago the beaker was last acted on.
    std::size_t age(std::size_t position) const {
        const auto touch = std::find_if(scene_.history.rbegin(), scene_.history.rend(), [&](const auto& action) {
            return action && (action->source == position || action->target == position);
        });
        return touch - scene_.history.rbegin();
    }

    Referents topic() const {
        if (scene_.history.empty() || !scene_.history.back()) {
            return {.obstacle = "it names no beaker, and none has been spoken of"};
        }
        return {{scene_.history.back()->target}};
    }

    /// The beakers that a description picks out by where they stand or what was done to them, if it does.
    std::optional<Referents> locate(const Description& part) const {
        if (part.number) {
            return Referents{pick(everyPosition, {.rank = part.number}),
                             concat("there is no beaker ", *part.number, "; there are ", beakerCount)};
        }
        if (part.rank || part.side != Side::None) {
            return byRank(part);
        }
        if (part.neighbour != Neighbour::None) {
            return byNeighbour(part);
        }
        if (part.step || part.isFormerSource) {
            const auto step = part.step.value_or(static_cast<int>(scene_.lastStep()));
            if (step < 1 || !scene_.actionAt(step)) {
                return Referents{.obstacle = "it refers to a step that has not happened"};
            }
            const Action action = *scene_.actionAt(step);
            return Referents{{part.isFormerSource ? action.source : action.target}};
        }
        return std::nullopt;
    }

    Referents byRank(const Description& part) const {
        const Description counted{.rank = part.rank,
                                  .side = part.neighbour == Neighbour::Right ? Side::Right : part.side};
        Positions positions;
        const auto offer = [&](const Positions& row) {
            std::ranges::copy(pick(row, counted), std::back_inserter(positions));
        };
        // "The second red beaker" counts red ones, but "red from the second beaker" counts all.
        const bool isVague = (part.isVague && !part.rank) || part.isOfThatColour;
        const std::vector<Colour>& colours = isVague ? colours_ : part.colours;
        if (!colours.empty() || part.isMixture || part.isRemaining || isVague) {
            const Positions row =
                where(holding(colours), [&](std::size_t at) { return !part.isMixture || isMixture(scene_.bench[at]); });
            offer(row);
            offer(where(row, [&](std::size_t at) { return coloursIn(scene_.bench[at]) == coloursIn(colours); }));
        }
        offer(everyPosition);
        // Where beaker 2 is red too, people mean either by "the second red beaker", so the ways of counting are tied.
        return {positions, concat("there is no beaker ", part.rank.value_or(1), "; there are ", beakerCount),
                isVague ? Positions() : positions};
    }

    Referents byNeighbour(const Description& part) const {
        // In "pour the red into the one next to it", "it" is the red.
        const bool isBySource = source_ && std::ranges::all_of(reference_.anchor, &Description::isPronoun);
        Referents anchors = isBySource ? Referents{{*source_}} : alchemy::resolve({.parts = reference_.anchor}, scene_);
        if (anchors.positions.empty()) {
            return reference_.anchor.empty() && part.neighbour != Neighbour::Either
                       ? byRank({.colours = colours_,
                                 .side = part.neighbour == Neighbour::Left ? Side::Left : Side::Right})
                       : anchors;
        }
        Referents neighbours = neighboursOf(anchors.positions.front(), part.neighbour);
        for (const std::size_t anchor : anchors.best()) {
            std::ranges::copy(neighboursOf(anchor, part.neighbour).tied, std::back_inserter(neighbours.tied));
        }
        if (reference_.anchor.empty() && !colours_.empty()) {
            // "The red to the left" need not be left of the beaker last spoken of.
            Positions others = holding(colours_);
            if (part.neighbour == Neighbour::Right) {
                std::ranges::reverse(others);
            }
            std::ranges::copy(others, std::back_inserter(neighbours.positions));
        }
        return neighbours;
    }

    /// The nearest come first, and are tied.
    Referents neighboursOf(std::size_t anchor, Neighbour side) const {
        // With a colour to go by, the neighbour can be the nearest beaker of that colour.
        const std::size_t reach = colours_.empty() ? 1 : beakerCount;
        Referents neighbours{.obstacle = "there is no beaker on that side of " + beakerName(anchor)};
        for (std::size_t distance = 1; distance <= reach; ++distance) {
            if (side != Neighbour::Left && anchor + distance < beakerCount) {
                neighbours.positions.push_back(anchor + distance);
            }
            if (side != Neighbour::Right && distance <= anchor) {
                neighbours.positions.push_back(anchor - distance);
            }
            if (neighbours.tied.empty()) {
                neighbours.tied =
                    where(neighbours.positions, [&](std::size_t at) { return holdsAll(scene_.bench[at], colours_); });
            }
        }
        return neighbours;
    }

    Positions byPreference(Positions positions) const {
        const auto key = [&](std::size_t at) {
            const bool hasOtherColours = !colours_.empty() && coloursIn(scene_.bench[at]) != colours_;
            const auto recency = static_cast<int>(age(at));
            return std::pair(hasOtherColours && !any(&Description::isRecent) && !any(&Description::isPronoun),
                             any(&Description::isOther) ? -recency : recency);
        };
        std::ranges::stable_sort(positions, {}, key);
        return positions;
    }

    /// Of the beakers whose contents fit, in order of preference, those between which the words do not choose.
    Positions bestFitting(Positions positions) const {
        std::erase(positions, source_);
        if (positions.size() < 2) {
            return positions;
        }
        const bool namesBeaker = any(&Description::isVessel);
        const bool isTopic =
            !scene_.history.empty() && scene_.history.back() && scene_.history.back()->target == positions.front();
        if (any(&Description::isOther)) {
            // "The other red beaker" rules out one: the source of the pour, or else the one last acted on.
            const bool isBesideSource = source_ && holdsAll(scene_.bench[*source_], colours_) && !colours_.empty();
            if (!isBesideSource && age(positions.back()) < scene_.history.size()) {
                positions.pop_back();
            }
        } else if (any(&Description::isRecent) || any(&Description::isPronoun)) {
            return where(positions, [&](std::size_t at) { return age(at) == age(positions.front()); });
        } else if (isTopic && !namesBeaker && (colours_.empty() || any(&Description::isRemaining))) {
            // "The mixture" and "the remaining red" go on with the beaker last spoken of.
            return {positions.front()};
        }
        // "The red beaker" is one that holds nothing else, if there is such a one.
        const Positions pure =
            where(positions, [&](std::size_t at) { return coloursIn(scene_.bench[at]) == colours_; });
        return pure.empty() || !namesBeaker ? positions : pure;
    }

    Referents byContents(const Positions& candidates) const {
        Positions positions = where(candidates, [&](std::size_t at) { return holdsAll(scene_.bench[at], colours_); });
        if (positions.empty()) {
            if (candidates.empty()) {
                return {.obstacle = "every beaker is empty"};
            }
            const std::size_t named = candidates.front();
            return {.obstacle = beakerName(named) +
                                (scene_.bench[named].empty() ? " is empty" : " does not hold " + colourList(colours_))};
        }
        for (const Description& part : reference_.parts) {
            const auto volume = [&](std::size_t at) { return std::ssize(scene_.bench[at]); };
            if (part.size != Size::Any) {
                const auto [least, most] = std::ranges::minmax(positions, {}, volume);
                const auto wanted = volume(part.size == Size::Smallest ? least : most);
                positions = where(positions, [&](std::size_t at) { return volume(at) == wanted; });
            }
            if (part.volume) {
                positions = where(positions, [&](std::size_t at) {
                    return volume(at) == *part.volume ||
                           (colours_.size() == 1 && std::ranges::count(scene_.bench[at], colours_[0]) == *part.volume);
                });
            }
            if (part.isMixture && colours_.empty()) {
                positions = where(positions, [&](std::size_t at) { return isMixture(scene_.bench[at]); });
            }
            if (positions.empty()) {
                return {.obstacle = part.volume ? "no such beaker holds " + unitCount(*part.volume)
                                                : "no such beaker holds a mixture"};
            }
        }
        return {positions};
    }

    const Reference& reference_;
    const Scene& scene_;
    std::optional<std::size_t> source_;
    std::vector<Colour> colours_; ///< of all parts
};

} // namespace

std::vector<std::size_t> Referents::best() const {
    return tied.empty() && !positions.empty() ? Positions{positions.front()} : tied;
}

Referents resolve(const Reference& reference, const Scene& scene, std::optional<std::size_t> source) {
    return Resolver(reference, scene, source).resolve();
}

} // namespace statelens::alchemy
