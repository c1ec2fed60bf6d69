# sengi_fuzzer(NAME [libraries...]): tests/NAME_fuzzer, and a test that replays the inputs in corpus/NAME.
# Only a build by `scripts/sanitize.sh fuzz` has the coverage that a search for new inputs needs.
add_custom_target(fuzzers)
add_dependencies(tests fuzzers)
function(sengi_fuzzer name)
  sengi_program(${name}_fuzzer tests ${name}_fuzzer.cc ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
  file(GLOB inputs CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME ${name}_corpus COMMAND ${name}_fuzzer ${inputs})
endfunction()

sengi_fuzzer(path sengi_client)
sengi_fuzzer(pig_latin sengi_pig)
sengi_fuzzer(pig_loader sengi_pig)
sengi_fuzzer(rpc sengi_server)
sengi_fuzzer(segment sengi_datanode)
sengi_fuzzer(transfer sengi_datanode)
