#include "models/model_description.h"

#include "models/network/architecture.h"
#include "models/weights/model_folder.h"

#include <set>

namespace statelens {

ModelDescription describeModel(const Json& config) {
    const Architecture architecture = architectureOf(config);
    ModelDescription description{.family = config.at("model_type"), .maxLength = architecture.maxLength};
    // The stacks are built of weights without values, which are counted as they are asked for.
    std::set<std::string> counted;
    const WeightSource counting{[&](const std::vector<WeightSpec>& specs) -> WeightPointer {
        for (const WeightSpec& spec : specs) {
            const bool isTied = spec.kind == WeightKind::OutputTable && architecture.tiesOutput;
            if (isTied || spec.kind == WeightKind::OutputBias || !counted.insert(spec.name).second) {
                continue;
            }
            description.parameters += c10::multiply_integers(spec.shape);
            if (spec.kind == WeightKind::Matrix) {
                description.linearWidths += spec.shape[0] + spec.shape[1];
            } else if (spec.kind == WeightKind::TokenTable) {
                description.width = spec.shape[1];
            }
        }
        return std::make_shared<Weight>();
    }};
    if (!architecture.isDecoderOnly()) {
        description.encoderLayers = std::ssize(architecture.buildStack(Side::Encoder, counting).layers);
    }
    description.decoderLayers = std::ssize(architecture.buildStack(Side::Decoder, counting).layers);
    return description;
}

ModelDescription describeModel(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "config.json";
    const Json config = readJsonFile(file);
    ModelDescription description;
    blaming(file, [&] { description = describeModel(config); });
    return description;
}

} // namespace statelens
