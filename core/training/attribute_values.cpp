#include "training/attribute_values.h"

#include "training/run_inputs.h"
#include "training/trivial_states.h"

namespace statelens {
namespace {

constexpr int attributeValuesVersion = 2;

} // namespace

AttributeValues attributeValuesIn(const TrainingData& data, const Task& task) {
    constexpr std::size_t mostValues = 200;
    AttributeValues values;
    if (!data.world->stateCandidates().empty()) {
        return values;
    }
    std::map<std::string, std::map<std::string, std::size_t>> counts;
    for (const TrainingItem& item : data.train.items) {
        throwIfStopped(task.stop);
        if (item.annotated) {
            for (const Fact& fact : data.world->canonical(stateOf(data.train, item, data.layer))) {
                ++counts[fact.attribute][fact.value];
            }
        }
    }
    for (const auto& [attribute, ofValues] : counts) {
        values[attribute] = commonest(ofValues, mostValues);
    }
    return values;
}

void writeAttributeValues(const RunFolder& run, const AttributeValues& values) {
    // A list of pairs, since an ordered object takes quadratic time in its keys.
    Json pairs = Json::array();
    for (const auto& [attribute, ofAttribute] : values) {
        pairs.push_back(Json::array({attribute, ofAttribute}));
    }
    writeVersionedFile(run.attributeValues(), attributeValuesVersion, {{"values", pairs}}, true);
}

AttributeValues attributeValuesOf(const RunFolder& run, const Task& task) {
    AttributeValues values;
    if (std::filesystem::exists(run.attributeValues())) {
        readVersionedFile(run.attributeValues(), attributeValuesVersion, [&](const Json& json) {
            for (const Json& pair : json.at("values")) {
                values[pair.at(0)] = pair.at(1).get<std::vector<std::string>>();
            }
        });
        return values;
    }
    const RunRecord record = run.read();
    if (const std::optional<TrainingData> data = recoverTrainingData(run, record, task)) {
        return attributeValuesIn(*data, task);
    }
    for (const Fact& fact : record.commonestFacts) {
        values[fact.attribute].push_back(fact.value);
    }
    return values;
}

} // namespace statelens
