find_package(absl REQUIRED GLOBAL)
find_library(SENGI_ROCKSDB rocksdb REQUIRED)

sengi_library(sengi_namenode sengi_server absl::btree absl::flat_hash_map absl::flat_hash_set absl::node_hash_map
              ${SENGI_ROCKSDB})
sengi_program(sengi-namenode libexec main.cc sengi_namenode)
sengi_unit_tests(sengi_namenode)
