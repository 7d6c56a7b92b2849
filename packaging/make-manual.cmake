# Writes the man page OUTPUT from warpc.1.in and the --help of each command of the program WARPC.

function(read_help variable)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${WARPC} ${ARGN} --help
                    OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX REPLACE ".*\nCommands:" "" overview "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")

set(COMMANDS)
foreach(name ${names})
    string(STRIP ${name} name)
    read_help(text ${name})
    string(REGEX REPLACE "^Usage:\n +" "" text "${text}")
    string(REGEX REPLACE "Help Options:\n[^\n]*\n*" "" text "${text}")
    string(REPLACE "Application Options:" "Options:" text "${text}")
    string(REPLACE "[OPTION?]" "[OPTIONS]" text "${text}")
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REPLACE "\n" "\n\\&" text "${text}")
    string(APPEND COMMANDS ".SS ${name}\n.nf\n${text}\n.fi\n")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/warpc.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
