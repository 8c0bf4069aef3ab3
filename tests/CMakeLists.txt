# Nothing here is installed, and one test links a library of the build.
set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)

find_package(Qt6 6.2 REQUIRED COMPONENTS Test)
# Tests spend their time in the libraries, and compile much sooner without optimising.
add_compile_options(-O0)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_subdirectory(faults)
add_subdirectory(gpu)

statelens_library(helpers PUBLIC statelens_support Qt6::Test)
target_precompile_headers(statelens_helpers PRIVATE <QTest> <nlohmann/json.hpp>)

function(statelens_test_program name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE statelens_helpers statelens_short_spins ${ARGN})
    # GCC takes a precompiled header only if both sides were compiled alike, and libraries use -fPIC.
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${name} PRIVATE -fPIC)
    if(statelens_driver IN_LIST ARGN)
        target_precompile_headers(${name} REUSE_FROM statelens_driver)
    else()
        target_precompile_headers(${name} REUSE_FROM statelens_helpers)
    endif()
endfunction()

add_custom_target(core-tests)

# Each FOLDER/NAME_test.cpp is one program and one test, both called NAME_test.
function(statelens_test_folder folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        statelens_test_program(${name} ${source} ${ARGN})
        # AUTOMOC would add an empty file to each program, which takes a second to compile.
        qt_generate_moc(${source} ${name}.moc)
        target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.moc)
        target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
        if(NOT folder STREQUAL "widgets")
            add_dependencies(core-tests ${name})
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;STATELENS_CLI=$<TARGET_FILE:statelens-cli>;STATELENS_FIXTURES=${CMAKE_CURRENT_SOURCE_DIR}/fixtures;STATELENS_TEST_TORCH=${torch}/..")
    endforeach()
endfunction()

foreach(library support formats text training answers evaluation analysis studies workspace example runners)
    statelens_test_folder(${library} statelens_${library})
endforeach()
statelens_test_folder(models statelens_models LibTorch::LibTorch)
statelens_test_folder(worlds statelens_worlds statelens_formats)

statelens_test_program(statelens-fixture tools/fixture.cpp statelens_runners)

if(STATELENS_WINDOW)
    find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets PrintSupport)
    find_package(QCustomPlotQt6 REQUIRED)
    statelens_library(driver PUBLIC statelens_helpers statelens_widgets QCustomPlotQt6::QCustomPlotQt6)
    target_precompile_headers(statelens_driver PRIVATE <QtWidgets> <QTest> <qcustomplot.h> <nlohmann/json.hpp>)
    statelens_test_folder(widgets statelens_driver)
    target_link_libraries(faults_test PRIVATE statelens_failing_disk)
    target_link_options(faults_test PRIVATE LINKER:--no-as-needed)
    foreach(tool screenshots window_benchmark)
        statelens_test_program(statelens-${tool} tools/${tool}.cpp statelens_driver)
    endforeach()
endif()
