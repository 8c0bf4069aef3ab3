#pragma once

#include "interpret/kept_findings.h"
#include "widgets/inside/tool_panel.h"
#include "widgets/parts/panel.h"

namespace statelens {

/// Chooses the run and the entity for the tools that look into a network, and lists what the run has kept.
class InsidePage : public Panel {
public:
    explicit InsidePage(Session& session);

private:
    void refresh() override;
    void chooseEntity(const Subject& subject, const RunEntry& run);
    void listKept();
    void openKept(int index);

    QComboBox* runs_;
    QComboBox* entities_;
    QLabel* truth_;
    QComboBox* kept_;
    QLabel* obstacle_;
    QTabWidget* tools_;
    std::string wantedRun_;
    std::optional<RunFolder> listedRun_;
    std::vector<KeptFinding> findings_;
    Requests listing_;
};

} // namespace statelens
