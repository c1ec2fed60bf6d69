sengi_find_archive(boost_json_archive boost_json)
sengi_find_archive(boost_url_archive boost_url)
sengi_find_archive(boost_container_archive boost_container)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(rows "")
foreach(page_file ${page_files})
  get_filename_component(name ${page_file} NAME)
  file(READ ${page_file} contents)
  string(APPEND rows "{\"${name}\", R\"page(${contents})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/generated/web/page_files.inc CONTENT "@rows@" @ONLY)

sengi_library(sengi_web sengi_client sengi_server OpenSSL::SSL boost_json_archive boost_container_archive
              boost_url_archive)
