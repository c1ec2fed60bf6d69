sengi_library(sengi_fsshell sengi_client)
sengi_unit_tests(sengi_fsshell)

foreach(program hadoop hdfs jps sengi-cluster)
  string(REPLACE "-" "_" stem ${program})
  sengi_program(${program} bin launch/${stem}_main.cc sengi_fsshell)
  # Loading the shared libstdc++ would take longer than a listing.
  target_link_options(${program} PRIVATE -static-libstdc++ -static-libgcc)
endforeach()

sengi_home_files(share/bash-completion/completions completions/hadoop completions/hdfs)
sengi_home_files(share/zsh/site-functions completions/_hadoop)
