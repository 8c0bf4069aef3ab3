#include "models/families/llama.h"

namespace statelens::families {

Architecture qwen3(const Json& config) {
    const LlamaKin kin{.transformersClass = "Qwen3ForCausalLM",
                       .defaults = {{"max_position_embeddings", 32'768}, {"sliding_window", 4096}, {"head_dim", 128}},
                       .headNorms = LlamaKin::HeadNorms::EachHead,
                       .adjust = addQwenWindow};
    return kin.architectureFor(config);
}

} // namespace statelens::families
