sengi_program(client_load tests main.cc sengi_client)
add_dependencies(benchmarks client_load)
