find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED)
set(CMAKE_AUTOMOC ON)

statelens_library(widgets FOLDER ${CMAKE_CURRENT_SOURCE_DIR}
    PUBLIC statelens_runners statelens_example Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::Svg)
statelens_optimise_lightly(statelens_widgets)
