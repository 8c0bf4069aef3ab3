find_package(CLI11 2.1 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
add_executable(statelens-cli ${cli_sources})
target_link_libraries(statelens-cli PRIVATE statelens_workspace CLI11::CLI11)

if(STATELENS_WINDOW)
    add_subdirectory(window)
endif()
