#include "models/families/llama.h"

namespace statelens::families {

void addQwenWindow(const Json& config, Stack& stack) {
    const bool slides = config.value("use_sliding_window", false) && !config.at("sliding_window").is_null();
    addWindow(config, stack,
              [&](std::int64_t index) { return slides && index >= config.value("max_window_layers", 28); });
}

Architecture qwen2(const Json& config) {
    const LlamaKin kin{.transformersClass = "Qwen2ForCausalLM",
                       .defaults = {{"max_position_embeddings", 32'768}, {"sliding_window", 4096}},
                       .hasProjectionBias = true,
                       .adjust = addQwenWindow};
    return kin.architectureFor(config);
}

} // namespace statelens::families
