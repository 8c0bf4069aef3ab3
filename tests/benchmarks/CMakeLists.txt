add_executable(statelens-benchmark worker.cpp)
target_link_libraries(statelens-benchmark PRIVATE statelens_models statelens_short_spins)
target_compile_options(statelens-benchmark PRIVATE -O0)
