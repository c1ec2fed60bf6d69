sengi_find_archive(pugixml_archive pugixml)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET GLOBAL libisal)

sengi_library(sengi_base pugixml_archive PkgConfig::ISAL Threads::Threads)
configure_file(version.h.in ${CMAKE_BINARY_DIR}/generated/base/version.h)
sengi_unit_tests(sengi_base)
