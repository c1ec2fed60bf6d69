pkg_check_modules(FUSE REQUIRED IMPORTED_TARGET fuse3>=3.12)

sengi_library(sengi_fuse sengi_client PkgConfig::FUSE)
sengi_program(sengi-fuse bin main.cc sengi_fuse)
sengi_unit_tests(sengi_fuse)
