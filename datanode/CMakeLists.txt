find_package(absl REQUIRED)

sengi_library(sengi_datanode sengi_server absl::btree)
sengi_program(sengi-datanode libexec main.cc sengi_datanode)
sengi_unit_tests(sengi_datanode)
