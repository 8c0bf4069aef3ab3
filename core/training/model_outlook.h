#pragma once

#include "models/model.h"
#include "support/warning.h"
#include "training/settings.h"

namespace statelens {

/// What a run will take, as far as that is known before anything starts.
struct ModelOutlook {
    ModelDescription model;
    std::uint64_t downloadBytes = 0;
    std::uint64_t neededBytes = 0; ///< an estimate, for contexts of a few hundred tokens
    DeviceInfo device;
    Warnings warnings; ///< that it will not fit, with the remedy
};

/// It downloads no weights, and loads none.
ModelOutlook outlookOf(const TrainingSettings& settings, const Task& task);
/// Two sentences, without the warnings. For a run on another machine they leave out what this one has.
std::string describe(const ModelOutlook& outlook, bool runsHere = true);
Json toJson(const ModelOutlook& outlook);

/// Linux kills a process that fills the memory. So this throws an Error with the remedy if the weights and their
/// optimiser alone are too large for the processor's.
void requireRoomFor(const TrainingSettings& settings, const ModelDescription& model, const Compute& compute);

} // namespace statelens
