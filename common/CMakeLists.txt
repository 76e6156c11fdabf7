add_library(busbar_common STATIC amount.cpp arguments.cpp read_file.cpp text.cpp)
target_link_libraries(busbar_common PUBLIC absl::hash absl::strings fmt::fmt Boost::headers)
target_include_directories(busbar_common PUBLIC ${PROJECT_SOURCE_DIR})

# Apart from the rest, so that the simulation needs no Protobuf.
add_library(busbar_wire STATIC framing.cpp wire.cpp)
target_link_libraries(busbar_wire PUBLIC busbar_common busbar_protocol)
