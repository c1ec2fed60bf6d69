sengi_library(sengi_client sengi_wire)
sengi_unit_tests(sengi_client)

if(SENGI_BUILD_TESTS)
  sengi_program(client_driver tests ${CMAKE_SOURCE_DIR}/tests/faults/client_driver.cc sengi_client)
  set_target_properties(client_driver PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(tests client_driver)
endif()
