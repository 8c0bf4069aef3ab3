cmake_minimum_required(VERSION 3.22)
project(StateLens VERSION 0.1.0 LANGUAGES CXX)

option(STATELENS_WINDOW "Build the window, which needs Qt and QCustomPlot" ON)
option(STATELENS_TESTS "Build the tests, which need Qt Test" ${STATELENS_WINDOW})
option(STATELENS_WERROR "Treat compiler warnings as errors" OFF)
option(STATELENS_UNITY "Compile a library's files together, which halves a cold build and slows one after an edit" ON)
option(STATELENS_BUNDLE_CUDA "Install LibTorch's CUDA libraries with the programs" OFF)
set(STATELENS_SANITIZE "" CACHE STRING "For -fsanitize, such as address,undefined or thread; fuzzer needs clang")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# With the compiler's macros, the moc of Qt 6.4 reads the C++20 library headers and fails on them.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
# An RPATH, unlike a RUNPATH, also serves the libraries' own dependencies, so that none of them has to be patched.
add_link_options(LINKER:--disable-new-dtags)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(StateLensTargets)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(LibTorch 2.9 REQUIRED)

# Where CMake itself changes an RPATH on installing, it leaves an empty entry in the built program, which would then load
# libraries from the current folder. So the programs are linked with a final RPATH, and packaging/ shortens it.
get_filename_component(torch ${LibTorch_CPU_LIBRARY} DIRECTORY)
set(installed_rpath "$ORIGIN/../lib/statelens")
set(CMAKE_INSTALL_RPATH ${torch} ${installed_rpath})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
# The programs look for the thin package here, as they do below an installation's prefix.
set(thin_folder ${PROJECT_BINARY_DIR}/lib/statelens/thin)

add_subdirectory(core)
if(STATELENS_WINDOW)
    add_subdirectory(widgets)
endif()
add_subdirectory(app)
add_subdirectory(packaging)
add_subdirectory(tests/benchmarks)
if(STATELENS_SANITIZE MATCHES "fuzzer")
    add_subdirectory(tests/fuzz)
endif()
if(STATELENS_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
