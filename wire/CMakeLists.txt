find_program(SENGI_PROTOC protoc REQUIRED)
sengi_find_archive(protobuf_lite_archive protobuf-lite)

file(GLOB protos CONFIGURE_DEPENDS proto/*.proto)
set(generated_sources "")
foreach(proto ${protos})
  get_filename_component(name ${proto} NAME_WE)
  set(stem ${CMAKE_BINARY_DIR}/generated/wire/proto/${name}.pb)
  add_custom_command(OUTPUT ${stem}.cc ${stem}.h DEPENDS ${proto}
                     COMMAND ${SENGI_PROTOC} -I ${CMAKE_SOURCE_DIR} --cpp_out=${CMAKE_BINARY_DIR}/generated ${proto})
  list(APPEND generated_sources ${stem}.cc)
endforeach()

# Only the messages of the hot calls are worth the optimiser's time.
add_library(sengi_messages STATIC ${generated_sources})
target_compile_options(sengi_messages PRIVATE -O1 -w)
set(cold_sources ${generated_sources})
list(FILTER cold_sources INCLUDE REGEX "/(admin|attributes|features)\\.pb\\.cc$")
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(sengi_messages PUBLIC protobuf_lite_archive)

sengi_library(sengi_wire sengi_messages sengi_base)
sengi_unit_tests(sengi_wire)
