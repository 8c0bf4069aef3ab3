#include "models/families/family.h"

namespace statelens {

Architecture architectureOf(const Json& config) {
    static const std::map<std::string, Architecture (*)(const Json&)> byModelType{
        {"bart", families::bart},   {"t5", families::t5},
        {"gpt2", families::gpt2},   {"gpt_neox", families::gptNeoX},
        {"llama", families::llama}, {"qwen2", families::qwen2},
        {"qwen3", families::qwen3}, {"gemma3_text", families::gemma3},
        {"olmo2", families::olmo2}};
    const std::string type = config.value("model_type", "unknown");
    const auto found = byModelType.find(type);
    if (found == byModelType.end()) {
        std::vector<std::string> known;
        std::ranges::transform(byModelType, std::back_inserter(known), [](const auto& entry) { return entry.first; });
        throw Error(concat("the architecture \"", type, "\" is not supported; StateLens runs ", join(known, ", ")));
    }
    families::requireOption(config, "quantization_config", nullptr);
    return found->second(config);
}

} // namespace statelens
