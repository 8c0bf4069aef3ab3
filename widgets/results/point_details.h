#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"

namespace statelens {

/// The selected study's points, a point's seeds, and a seed's examples. Opening a seed or an example inspects it.
class PointDetails : public Panel {
public:
    explicit PointDetails(Session& session);

    void choosePoint(std::size_t figure, std::size_t series, std::size_t point);

private:
    void refresh() override;
    void showSeeds(int point);
    void showExamples(int seed);
    void inspect(const MetricRow& example);

    RowsView* points_;
    RowsView* seeds_;
    RowsView* examples_;
    std::vector<Figure> figures_;
    std::vector<std::array<std::size_t, 3>> places_; ///< each point's figure, series and index
    std::string metric_;
    std::vector<Replicate> replicates_;
    std::string stage_;
    std::vector<MetricRow> rows_;
    Requests reading_;
};

} // namespace statelens
