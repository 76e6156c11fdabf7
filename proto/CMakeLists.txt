# Generates busbar_NAME from the .proto files of one package folder.
function(busbar_protos name folder)
  file(GLOB protos CONFIGURE_DEPENDS ${folder}/*.proto)
  add_library(busbar_${name} STATIC ${protos})
  set_target_properties(busbar_${name} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  protobuf_generate(TARGET busbar_${name} IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(busbar_${name} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(busbar_${name} PUBLIC protobuf::libprotobuf-lite)
endfunction()

busbar_protos(protocol busbar/v1)
if(PROJECT_IS_TOP_LEVEL)
  # Only tests link it, to hold server/format to its definition.
  busbar_protos(save_format busbar/save/v1)
  target_link_libraries(busbar_save_format PUBLIC busbar_protocol)
  busbar_protos(peer_protocol busbar/peer/v1)
  target_link_libraries(busbar_peer_protocol PUBLIC busbar_protocol)
endif()
