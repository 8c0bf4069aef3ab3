find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets)

add_executable(statelens main.cpp)
target_link_libraries(statelens PRIVATE statelens_short_spins statelens_widgets)
