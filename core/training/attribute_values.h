#pragma once

#include "training/training_data.h"

#include <map>

namespace statelens {

/// For each attribute its 200 commonest values among the states that a run was given, the commonest first. They are
/// an entity's candidates where the domain lists none.
using AttributeValues = std::map<std::string, std::vector<std::string>>;

AttributeValues attributeValuesIn(const TrainingData& data, const Task& task);
void writeAttributeValues(const RunFolder& run, const AttributeValues& values);
/// A run of format 1 stored none. They then come from its data, or failing that from its commonest facts.
AttributeValues attributeValuesOf(const RunFolder& run, const Task& task);

} // namespace statelens
