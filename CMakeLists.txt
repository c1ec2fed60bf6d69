cmake_minimum_required(VERSION 3.25)

if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-19 clang++ REQUIRED)
endif()
project(Sengi VERSION 0.1.0 LANGUAGES CXX)

option(SENGI_BUILD_TESTS "Define the targets `tests` and `benchmarks`, which the default build leaves out" ON)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

sengi_home_files(etc/hadoop etc/hadoop/core-site.xml etc/hadoop/hdfs-site.xml)

foreach(folder base wire server client web namenode datanode fsshell fuse libhdfs pig-lite scripts packaging)
  add_subdirectory(${folder})
endforeach()
if(SENGI_BUILD_TESTS)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
endif()
