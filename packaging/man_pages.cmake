# Runs at install time. Each page holds its command's own help, so the two cannot disagree.

# man_page(PROGRAM SUMMARY HELP...): each HELP is the arguments that make the program print a part of its help.
function(man_page program summary)
  get_filename_component(name ${program} NAME)
  string(TOUPPER ${name} title)
  set(page ".TH ${title} 1sengi \"\" \"Sengi ${version}\" \"Sengi\"\n.SH NAME\n${name} \\- ${summary}\n.SH DESCRIPTION\n")
  foreach(help ${ARGN})
    separate_arguments(arguments UNIX_COMMAND ${help})
    execute_process(COMMAND env -u HADOOP_CONF_DIR ${built}/${program} ${arguments}
                    OUTPUT_VARIABLE text ERROR_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REPLACE "\n" "\n\\&" text "${text}")
    string(REPLACE "-" "\\-" help "${help}")
    string(APPEND page ".SS ${name} ${help}\n.nf\n\\&${text}\n.fi\n")
  endforeach()
  string(APPEND page [[
.SH ENVIRONMENT
.TP
HADOOP_CONF_DIR
The folder of core\-site.xml and hdfs\-site.xml; by default etc/hadoop in the installed tree.
.TP
XDG_DATA_HOME
The daemons keep their data and logs in its folder sengi; by default ~/.local/share/sengi.
.SH SEE ALSO
The manual, in share/doc/sengi of the installed tree.
]])
  # The suffix keeps these apart from other packages' pages of the same name.
  file(WRITE ${built}/packaging/man/${name}.1sengi "${page}")
  file(INSTALL ${built}/packaging/man/${name}.1sengi DESTINATION "${CMAKE_INSTALL_PREFIX}/share/man/man1")
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()

man_page(bin/hadoop "work with files in a cluster, and run jobs" --help "fs -help")
man_page(bin/hdfs "run and administer a cluster" --help "dfsadmin -help")
man_page(bin/mapred "run and inspect MapReduce jobs" --help)
man_page(bin/yarn "run and inspect YARN" --help)
man_page(sbin/start-dfs.sh "start a cluster" --help)
man_page(bin/pig "run Pig Latin" -help)
man_page(bin/sengi-cluster "run a disposable cluster" --help)
man_page(bin/sengi-fuse "mount a cluster" --help)
