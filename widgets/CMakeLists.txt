find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED)
set(CMAKE_AUTOMOC ON)

statelens_library(widgets FOLDER ${CMAKE_CURRENT_SOURCE_DIR}
    PUBLIC statelens_runners statelens_example Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::Svg)
statelens_optimise_lightly(statelens_widgets)

# The design system and the manual are built in, so that the window needs no file beside it.
file(GLOB design_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/design/* ${PROJECT_SOURCE_DIR}/resources/icons/*)
file(GLOB manual_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(statelens_widgets design PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${design_files})
qt_add_resources(statelens_widgets manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}/docs FILES ${manual_files})
