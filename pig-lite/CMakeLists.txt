sengi_find_archive(gmp_archive gmp)
sengi_find_archive(pcre2_archive pcre2-8)
find_path(SENGI_HIGHWAY_HEADERS hwy/highway.h REQUIRED)

sengi_library(sengi_pig sengi_client gmp_archive pcre2_archive ${CMAKE_DL_LIBS})
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/grunt/main.cc)
  sengi_program(pig bin grunt/main.cc sengi_pig)
endif()
sengi_unit_tests(sengi_pig)
