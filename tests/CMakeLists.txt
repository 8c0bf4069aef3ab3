find_package(Qt6 6.2 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

statelens_library(helpers PUBLIC statelens_support Qt6::Test)
target_precompile_headers(statelens_helpers PRIVATE <QTest> <nlohmann/json.hpp>)

# Each FOLDER/NAME_test.cpp is one program and one test, both called NAME_test.
function(statelens_test_folder folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE statelens_helpers statelens_short_spins ${ARGN})
        # GCC takes a precompiled header only if both sides were compiled alike, and libraries use -fPIC.
        set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
        target_compile_options(${name} PRIVATE -fPIC)
        if(NOT folder STREQUAL "widgets")
            target_precompile_headers(${name} REUSE_FROM statelens_helpers)
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;STATELENS_CLI=$<TARGET_FILE:statelens-cli>")
    endforeach()
endfunction()

foreach(library support formats text training evaluation studies workspace runners)
    statelens_test_folder(${library} statelens_${library})
endforeach()
statelens_test_folder(models statelens_models LibTorch::LibTorch)
statelens_test_folder(worlds statelens_worlds statelens_formats)

if(STATELENS_WINDOW)
    find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets PrintSupport)
    find_package(QCustomPlotQt6 REQUIRED)
    statelens_test_folder(widgets statelens_widgets QCustomPlotQt6::QCustomPlotQt6)
endif()
