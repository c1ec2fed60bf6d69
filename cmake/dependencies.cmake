# Libraries that several folders use. A folder finds those that are its own.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)

# Each shared library costs a start about 0.2 ms, so the command-line tools link archives where Debian has them.
function(sengi_find_archive target name)
  find_library(SENGI_ARCHIVE_${name} lib${name}.a REQUIRED)
  add_library(${target} STATIC IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${SENGI_ARCHIVE_${name}})
endfunction()
