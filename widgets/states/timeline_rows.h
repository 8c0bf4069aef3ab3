#pragma once

#include "widgets/states/state_grid_model.h"

namespace statelens {

/// One attribute of one entity.
struct TimelineRow {
    std::string entity;
    std::string attribute;

    auto operator<=>(const TimelineRow&) const = default;
};

/// Those of the layer, by entity. The entities that change come first, since they are where a model can lose track.
std::vector<TimelineRow> timelineRowsOf(const Transcript& transcript, const std::string& layer, const Task& task);

/// What one line of a row shows at one step. Neighbours that are equal are drawn as one.
struct TimelineMark {
    enum class Kind {
        Nothing,
        Gold,
        NotAnnotated,
        Unread,
        NoAnswer,
        Right,
        Wrong,
        Unchecked ///< an answer without a gold state to hold it against
    };

    Kind kind = Kind::Nothing;
    std::string text;

    bool operator==(const TimelineMark&) const = default;
};

/// Gold's mark, and then each run's.
std::vector<TimelineMark> timelineMarksOf(const StateGridModel& states, const TimelineRow& row, std::size_t step);

} // namespace statelens
