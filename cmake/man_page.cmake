# Writes the man page OUTPUT from the help of PROGRAM, so that the two cannot differ.
function(append_help)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "-" "\\-" text "${help}")
  string(REPLACE "\n" "\n\\&" text "${text}")
  file(APPEND ${OUTPUT} ".nf\n${text}\n.fi\n")
  set(help "${help}" PARENT_SCOPE)
endfunction()

file(WRITE ${OUTPUT} ".TH CLPROOF 1 \"\" \"clproof ${VERSION}\"\n.SH NAME\nclproof \\- ${SUMMARY}\n"
                     ".SH SYNOPSIS\n")
append_help()
string(REGEX MATCHALL "\n  [a-z][a-z-]+" commands "${help}")
foreach(command IN LISTS commands)
  string(STRIP ${command} command)
  file(APPEND ${OUTPUT} ".SH \"clproof ${command}\"\n")
  if(command STREQUAL view)
    file(APPEND ${OUTPUT} "Takes the flags of mandelbrot except --frames, and opens a window.\n")
  else()
    append_help(${command})
  endif()
endforeach()
file(APPEND ${OUTPUT} [[
.SH "EXIT STATUS"
0 when done; 1 if the device was wrong, crashed or hung; 2 for bad arguments or input, or output
that cannot be written; 3 if there is no driver, no such device, a feature is lacking, or nothing was verified;
4 for a bug in clproof, or a host that has run out of threads or processes.
.SH "SEE ALSO"
The manual, in share/doc/clproof.
]])
