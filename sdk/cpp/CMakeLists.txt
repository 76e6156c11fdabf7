set(dependencies absl::flat_hash_map OpenSSL::SSL Threads::Threads)
busbar_library(client . busbar_wire)
target_link_libraries(busbar_client PRIVATE ${dependencies} Boost::headers)

# Busbar::client is the same code for other projects: one archive, and only the promised headers,
# gathered in include/busbar so that no folder of this project shows in their include paths.
set(include ${PROJECT_BINARY_DIR}/include)
foreach(header
    sdk/cpp/client sdk/cpp/connection sdk/cpp/mirror
    sdk/cpp/requests common/amount common/block common/error common/position common/wire)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header}.hpp)
  file(READ ${PROJECT_SOURCE_DIR}/${header}.hpp text)
  string(REGEX REPLACE "#include \"(sdk/cpp|common)/" "#include \"busbar/" text "${text}")
  cmake_path(GET header FILENAME name)
  file(CONFIGURE OUTPUT ${include}/busbar/${name}.hpp CONTENT "@text@" @ONLY)
endforeach()

add_library(busbar_exported STATIC $<TARGET_OBJECTS:busbar_client> $<TARGET_OBJECTS:busbar_common>
  $<TARGET_OBJECTS:busbar_wire> $<TARGET_OBJECTS:busbar_protocol>)
add_library(Busbar::client ALIAS busbar_exported)
add_dependencies(busbar_exported busbar_client)
set_target_properties(busbar_exported PROPERTIES
  EXPORT_NAME client OUTPUT_NAME busbar-client LINKER_LANGUAGE CXX)
target_compile_features(busbar_exported PUBLIC cxx_std_23)
target_include_directories(busbar_exported SYSTEM INTERFACE
  $<BUILD_INTERFACE:${include}> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/proto>)
target_link_libraries(busbar_exported
  PUBLIC protobuf::libprotobuf-lite PRIVATE ${dependencies} absl::strings fmt::fmt)
