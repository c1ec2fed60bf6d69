# What `cmake --install` and CPack make. The installed tree is a $HADOOP_HOME laid out like the build tree.

if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /opt/sengi CACHE PATH "" FORCE)
endif()

# Every program and library that is built into a folder of the home goes to the same folder of the installed one.
get_property(source_folders DIRECTORY ${CMAKE_SOURCE_DIR} PROPERTY SUBDIRECTORIES)
foreach(source_folder ${source_folders})
  get_property(targets DIRECTORY ${source_folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    foreach(kind RUNTIME LIBRARY)
      get_target_property(folder ${target} ${kind}_OUTPUT_DIRECTORY)
      string(REPLACE "${CMAKE_BINARY_DIR}/" "" folder "${folder}")
      if(folder MATCHES "^(bin|libexec|lib)(/|$)")
        install(TARGETS ${target} ${kind} DESTINATION ${folder})
      endif()
    endforeach()
  endforeach()
endforeach()

install(DIRECTORY ../docs/ DESTINATION share/doc/sengi)
install(DIRECTORY ../examples DESTINATION share/sengi USE_SOURCE_PERMISSIONS REGEX "/(\\.|__pycache__)[^/]*$" EXCLUDE)
install(DIRECTORY systemd/ DESTINATION lib/systemd/system)
install(CODE "set(version ${PROJECT_VERSION})\nset(built \"${CMAKE_BINARY_DIR}\")")
install(SCRIPT man_pages.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME sengi)
set(CPACK_PACKAGE_CONTACT "Sengi maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Hadoop-compatible file system, shell and Pig engine")
set(CPACK_PACKAGE_DESCRIPTION "A NameNode and a DataNode that speak the HDFS wire protocol, the hadoop and hdfs
commands, and an engine for Pig Latin. They need neither Java nor configuration.")
set(CPACK_PACKAGE_FILE_NAME sengi-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian/layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The libraries here are loaded on first use, so no program's header names them.
find_package(ICU REQUIRED COMPONENTS uc)
string(REGEX MATCH "^[0-9]+" icu_release ${ICU_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "adduser, libbz2-1.0, libedit2, libicu${icu_release}, liblz4-1, libsnappy1v5, libssl3, libzstd1, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, default-jdk-headless, fuse3, maven, python3, python3-lib2to3")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/control/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
