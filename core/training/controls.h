#pragma once

#include <array>
#include <string>

namespace statelens {

/// A control takes one thing away from a method, to show whether a result depends on that thing.
enum class Control {
    None,
    EntityNames,    ///< the source names the entities, without their states
    RandomEncoder,  ///< a probe reads an encoder that has learned nothing
    ShuffledLabels, ///< a probe learns other examples' states
    ShuffledStates, ///< a supervised method learns other examples' states
    EqualSteps      ///< text alone, for as many steps as a supervised method took; only a study has it
};

/// In the order of Control.
inline constexpr std::array controlNames{
    "none", "entity-names", "random-encoder", "shuffled-labels", "shuffled-states", "equal-steps"};

inline const char* nameOf(Control control) {
    return controlNames.at(static_cast<std::size_t>(control));
}

/// Settings and plans store a control by its name. An empty name is no control.
inline Control controlNamed(const std::string& name) {
    for (std::size_t index = 0; index < controlNames.size(); ++index) {
        if (name == controlNames.at(index)) {
            return static_cast<Control>(index);
        }
    }
    return Control::None;
}

inline bool shufflesStates(Control control) {
    return control == Control::ShuffledLabels || control == Control::ShuffledStates;
}

} // namespace statelens
