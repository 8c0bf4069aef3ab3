# Both libraries are preloaded by the tests in this folder.
add_library(statelens_stand_in SHARED stand_in/device.cpp stand_in/cuda_operators.cpp)
target_link_libraries(statelens_stand_in PRIVATE LibTorch::LibTorch)
statelens_compile_together(statelens_stand_in)

# The mock needs CUDA's types, which the wheels of PyTorch and of tests/requirements.txt bring.
file(GLOB cuda_headers ${torch}/../../nvidia/cu13/include/crt/host_defines.h)
if(cuda_headers)
    add_library(statelens_mock_cuda SHARED mock_cuda.cpp)
    target_include_directories(statelens_mock_cuda SYSTEM PRIVATE ${torch}/../../nvidia/cu13/include)
    # Under the driver's name, so that whatever loads the driver finds the mock.
    set_target_properties(statelens_mock_cuda PROPERTIES NO_SONAME ON)
    target_link_options(statelens_mock_cuda PRIVATE LINKER:-soname,libcuda.so.1)
endif()
