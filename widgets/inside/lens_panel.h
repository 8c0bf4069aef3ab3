#pragma once

#include "widgets/inside/tool_panel.h"

namespace statelens {

/// How the selected cell's true state and its strongest rival rank after each layer.
class LensPanel : public ToolPanel {
public:
    explicit LensPanel(Session& session) : ToolPanel(session, "lens", "Read the layers") { layOut({}, details()); }

private:
    Inquiry inquiry() const override { return {.tool = Tool::Lens, .cell = subject().cell}; }
    QString offer() const override { return {}; }
};

} // namespace statelens
