# Fails unless includes run one way. The build runs it as: cmake -DROOT=FOLDER -P THIS_FILE
cmake_minimum_required(VERSION 3.25)

# A file may include its own folder and those before it. A path counts for the longest that fits.
set(folders
  common sdk/cpp
  server/simulation server/simulation/topology server/simulation/flow server/simulation/content
  server/simulation/state server/simulation/grid server/simulation/tick server/simulation/chunks
  server/simulation/edits server/simulation/triggers
  server/format server/codec server/console/world sdk/c server/storage server/host server/console
  server/net/transport server/net/replication server/net/requests server/net/session
  server/net/admin server/net
  server/cluster/etcd server/cluster/membership server/cluster/ownership server/cluster/migration
  server/cluster server/app server client-test)
# These hold only data, which the folders beside them read.
set(for_everyone server/net/config.hpp server/cluster/config.hpp client-test/web/assets.hpp)
set(not_for_the_simulation "^(absl/|busbar/|google/|boost/asio|SQLite|sqlite|spdlog|thread|mutex|fstream|filesystem)")
set(not_for_games "${not_for_the_simulation}|^(zstd|sdk/|common/wire|common/framing)")

function(find_rank path out)
  while(NOT path IN_LIST folders AND NOT path STREQUAL "")
    cmake_path(GET path PARENT_PATH path)
  endwhile()
  list(FIND folders "${path}" rank)
  set(${out} ${rank} PARENT_SCOPE)
endfunction()

set(modules)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/common/*.?pp ${ROOT}/server/*.?pp ${ROOT}/sdk/*.?pp
  ${ROOT}/client-test/terminal/*.?pp ${ROOT}/client-test/bot/*.?pp)
foreach(file ${files})
  find_rank(${file} rank)
  # The sources beside the simulation's public headers come after its folders, which they use.
  if(file MATCHES "^server/simulation/[^/]+\\.cpp$")
    find_rank(server/simulation/triggers rank)
  endif()
  string(REGEX REPLACE "\\..pp$" "" module ${file})
  file(STRINGS ${ROOT}/${file} lines REGEX "^#include")
  foreach(line ${lines})
    string(REGEX REPLACE "#include .([^\">]+).*" "\\1" header "${line}")
    find_rank(${header} its_rank)
    string(REGEX REPLACE "\\.hpp$" "" its_module ${header})
    if(its_rank GREATER rank AND NOT header IN_LIST for_everyone)
      message(SEND_ERROR "${file} includes ${header}, whose folder comes after its own")
    elseif(NOT file MATCHES "^server/simulation/")
      if(header MATCHES "^server/simulation/.*/")
        message(SEND_ERROR "${file} includes ${header}, which is private to the simulation")
      elseif(file MATCHES "^server/format/" AND header MATCHES "${not_for_games}")
        message(SEND_ERROR "${file} includes ${header}, which the library for games lacks")
      endif()
    elseif(header MATCHES "${not_for_the_simulation}" OR header MATCHES "^(sdk|common/wire)")
      message(SEND_ERROR "${file} includes ${header}, but the simulation has no input or output")
    elseif(header MATCHES "^server/" AND NOT its_module STREQUAL module)
      list(APPEND modules ${module})
      list(APPEND "uses_${module}" ${its_module})
    endif()
  endforeach()
endforeach()

# A header and its source are one module. Taking away those that use no other leaves the circles.
list(REMOVE_DUPLICATES modules)
while(NOT "${modules}" STREQUAL "${before}")
  set(before ${modules})
  foreach(module ${before})
    set(others ${modules})
    list(REMOVE_ITEM others ${uses_${module}})
    if(others STREQUAL modules)
      list(REMOVE_ITEM modules ${module})
    endif()
  endforeach()
endwhile()
if(modules)
  message(SEND_ERROR "these include one another in a circle, or depend on one: ${modules}")
endif()
