# Each script is one test. Those in pool/, flow/ and driven/ run on content.toml, those in
# mechanics/ on the pack beside them, and the others on the built-in pack.
function(busbar_scenario name root script)
  if(script MATCHES "^(pool|flow|driven)/")
    set(pack --content ${root}/content.toml)
  elseif(script MATCHES "^mechanics/")
    set(pack --content ${root}/mechanics/content.toml)
  endif()
  add_test(NAME scenario.${name} COMMAND busbar run ${pack} ${root}/${script})
endfunction()

# Copies a file into the build folder as Windows would save it: with CRLF and a byte order mark.
function(busbar_copy_as_windows file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REPLACE "\n" "\r\n" text "${text}")
  string(ASCII 239 187 191 byte_order_mark)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${file} "${byte_order_mark}${text}")
endfunction()

busbar_copy_as_windows(content.toml)
busbar_copy_as_windows(mechanics/content.toml)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.busbar)
foreach(script ${scripts})
  string(REPLACE ".busbar" "" name ${script})
  busbar_scenario(${name} ${CMAKE_CURRENT_SOURCE_DIR} ${script})
  busbar_copy_as_windows(${script})
  busbar_scenario(${name}.windows ${CMAKE_CURRENT_BINARY_DIR} ${script})
endforeach()
