# Runs on CPack's staging folder. For the .deb it puts the home in /usr/lib/sengi, and its parts where Debian looks.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(root ${CPACK_TEMPORARY_DIRECTORY})
set(home /usr/lib/sengi)
file(RENAME ${root}/usr ${root}/home)
file(MAKE_DIRECTORY ${root}/usr/lib ${root}/usr/bin)
file(RENAME ${root}/home ${root}${home})

# Moves a part of the home to `place`, and leaves a link behind.
function(move_out part place)
  get_filename_component(parent ${root}${place} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(RENAME ${root}${home}/${part} ${root}${place})
  file(CREATE_LINK ${place} ${root}${home}/${part} SYMBOLIC)
endfunction()

move_out(etc/hadoop /etc/sengi)
move_out(lib/systemd /lib/systemd)
foreach(part bash-completion doc man)
  move_out(share/${part} /usr/share/${part})
endforeach()
move_out(share/zsh/site-functions /usr/share/zsh/vendor-completions)

file(GLOB pages ${root}/usr/share/man/man1/*)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)

file(GLOB commands RELATIVE ${root}${home} ${root}${home}/bin/* ${root}${home}/sbin/*)
list(REMOVE_ITEM commands bin/jps bin/yarn)  # Other packages have these names, so postinst offers them as alternatives.
foreach(command ${commands})
  get_filename_component(name ${command} NAME)
  file(CREATE_LINK ../lib/sengi/${command} ${root}/usr/bin/${name} SYMBOLIC)
endforeach()
