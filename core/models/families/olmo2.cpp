#include "models/families/llama.h"

namespace statelens::families {

Architecture olmo2(const Json& config) {
    const LlamaKin kin{.transformersClass = "Olmo2ForCausalLM",
                       .defaults = {{"rms_norm_eps", 1e-5}},
                       .headNorms = LlamaKin::HeadNorms::AllHeads,
                       .beforeAttention = "",
                       .afterAttention = "post_attention_layernorm",
                       .beforeFeedForward = "",
                       .afterFeedForward = "post_feedforward_layernorm"};
    return kin.architectureFor(config);
}

} // namespace statelens::families
