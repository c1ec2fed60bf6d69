sengi_library(sengi_namenode_load sengi_server absl::inlined_vector)
sengi_program(namenode_load tests main.cc sengi_namenode_load)
add_dependencies(benchmarks namenode_load)
