# The program `benchmarks`: every file in micro/, on Google Benchmark.

find_package(benchmark REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS micro/*.cc)
add_library(benchmarks_objects OBJECT ${sources})
target_precompile_headers(benchmarks_objects REUSE_FROM sengi_precompiled)
target_link_libraries(benchmarks_objects PUBLIC sengi_base)
add_executable(benchmarks)
target_link_libraries(benchmarks PRIVATE benchmarks_objects benchmark::benchmark_main)

add_subdirectory(namenode_load)
add_subdirectory(client_load)
