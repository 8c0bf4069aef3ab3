foreach(name readers safetensors)
    add_executable(fuzz-${name} ${name}.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
target_link_libraries(fuzz-readers PRIVATE statelens_formats statelens_worlds)
# The parser alone, since the rest of its library takes minutes to compile.
target_sources(fuzz-safetensors PRIVATE ${PROJECT_SOURCE_DIR}/core/models/weights/safetensors.cpp)
target_include_directories(fuzz-safetensors PRIVATE ${PROJECT_BINARY_DIR}/include/statelens_models)
target_link_libraries(fuzz-safetensors PRIVATE statelens_support LibTorch::LibTorch)
