#include "models/families/family.h"

#include <numbers>

namespace statelens::families {
namespace {

/// Llama 3 slows the long waves down, keeps the short ones, and blends those between.
float llama3Frequency(float frequency, const Json& settings) {
    const float factor = settings.at("factor");
    const float low = settings.at("low_freq_factor");
    const float high = settings.at("high_freq_factor");
    const float trainedLength = settings.at("original_max_position_embeddings");
    const float wavelength = 2 * std::numbers::pi_v<float> / frequency;
    const float kept = std::clamp((trainedLength / wavelength - low) / (high - low), 0.0F, 1.0F);
    return (1 - kept) * frequency / factor + kept * frequency;
}

} // namespace

Json rotarySettingsOf(const Json& config, double usualBase) {
    Json settings = fieldOr(config, "rope_scaling", fieldOr(config, "rope_parameters", Json::object()));
    settings.emplace("rope_theta", fieldOr(config, "rope_theta", usualBase));
    return settings;
}

std::vector<float> frequenciesOf(const Json& settings, std::int64_t size) {
    if (size < 2 || size % 2 != 0) {
        throw Error(concat("rotary positions cannot turn ", size, " numbers of a head in pairs"));
    }
    const std::string type = fieldOr(settings, "rope_type", fieldOr(settings, "type", "default"));
    if (type != "default" && type != "linear" && type != "llama3") {
        throw Error(
            concat("the rope_type \"", type, "\" is not supported; StateLens implements default, linear and llama3"));
    }
    const float base = settings.at("rope_theta");
    std::vector<float> frequencies;
    for (std::int64_t index = 0; index < size; index += 2) {
        float frequency = 1 / std::pow(base, static_cast<float>(index) / static_cast<float>(size));
        if (type == "linear") {
            frequency /= settings.at("factor").get<float>();
        } else if (type == "llama3") {
            frequency = llama3Frequency(frequency, settings);
        }
        frequencies.push_back(frequency);
    }
    return frequencies;
}

} // namespace statelens::families
