find_package(absl REQUIRED)

sengi_library(sengi_datanode sengi_server absl::btree)
sengi_program(sengi-datanode libexec main.cc sengi_datanode sengi_web)
sengi_unit_tests(sengi_datanode)
if(TARGET datanode_tests_objects)
  set_source_files_properties(${CMAKE_SOURCE_DIR}/tests/datanode/upkeep_test.cc PROPERTIES
                              COMPILE_DEFINITIONS SENGI_DATANODE_SAMPLES="${CMAKE_SOURCE_DIR}/tests/datanode/samples")
endif()
