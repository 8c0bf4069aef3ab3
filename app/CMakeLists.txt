find_package(CLI11 2.1 REQUIRED)

add_library(statelens_short_spins OBJECT short_spins.cpp)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
add_executable(statelens-cli ${cli_sources})
target_link_libraries(statelens-cli PRIVATE statelens_short_spins statelens_runners CLI11::CLI11)
statelens_optimise_lightly(statelens-cli)
statelens_compile_together(statelens-cli)

if(STATELENS_WINDOW)
    add_subdirectory(window)
endif()
