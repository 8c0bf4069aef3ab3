find_package(CLI11 2.1 REQUIRED)

add_library(statelens_short_spins OBJECT short_spins.cpp)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
add_library(statelens_commands OBJECT ${cli_sources})
target_link_libraries(statelens_commands PUBLIC statelens_runners PRIVATE CLI11::CLI11)
target_include_directories(statelens_commands INTERFACE .)
statelens_optimise_lightly(statelens_commands)
statelens_compile_together(statelens_commands)

add_executable(statelens-cli example/included.cpp)
target_link_libraries(statelens-cli PRIVATE statelens_short_spins statelens_commands statelens_example)

# The thin package's program is the same but for the example. It has no path to this machine's LibTorch in it.
add_executable(statelens-thin example/left_out.cpp)
target_link_libraries(statelens-thin PRIVATE statelens_short_spins statelens_commands)
target_link_options(statelens-thin PRIVATE -s)
set_target_properties(statelens-thin PROPERTIES
    OUTPUT_NAME statelens-cli RUNTIME_OUTPUT_DIRECTORY ${thin_folder}/libexec
    INSTALL_RPATH ${installed_rpath} INSTALL_RPATH_USE_LINK_PATH OFF)

if(STATELENS_WINDOW)
    add_subdirectory(window)
endif()
