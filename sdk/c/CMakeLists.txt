# libbusbar, as the targets Busbar::c and Busbar::c_static. This folder is a project of its own,
# which needs a C++ compiler and some headers. In the server's build it reuses the server's objects.
cmake_minimum_required(VERSION 3.25)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../)
file(STRINGS ${root}CMakeLists.txt project_line REGEX "^project")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${project_line}")
project(BusbarC VERSION ${version} LANGUAGES C CXX
  DESCRIPTION "Networks of wires and pipes, for a game to link")

if(TARGET busbar_simulation)
  busbar_library(c_calls src busbar_format busbar_world_commands)
  set(parts
    busbar_c_calls busbar_world_commands busbar_format busbar_simulation busbar_toml busbar_common)
else()
  include(cmake/objects.cmake)
  set(parts busbar_c_calls)
endif()
target_compile_definitions(busbar_c_calls PRIVATE BUSBAR_VERSION="${PROJECT_VERSION}")

foreach(part ${parts})
  set_target_properties(${part} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_definitions(${part} PRIVATE FMT_HEADER_ONLY XXH_INLINE_ALL)
  target_compile_options(${part} PRIVATE -ffunction-sections -fdata-sections)
  list(APPEND objects $<TARGET_OBJECTS:${part}>)
endforeach()

add_library(busbar_c_static STATIC ${objects})
set(libraries c_static)
get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(can_share)
  add_library(busbar_c SHARED ${objects})
  set_target_properties(busbar_c PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  # The standard library's templates would be exported in spite of the hidden visibility.
  target_link_options(busbar_c PRIVATE
    LINKER:--gc-sections LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  if(MINGW)
    # A game ships this one file, with MinGW's runtime inside it.
    target_link_options(busbar_c PRIVATE -static)
    set_target_properties(busbar_c PROPERTIES PREFIX "")
  endif()
  list(APPEND libraries c)
endif()

foreach(library ${libraries})
  add_library(Busbar::${library} ALIAS busbar_${library})
  add_dependencies(busbar_${library} ${parts})
  set_target_properties(busbar_${library} PROPERTIES
    EXPORT_NAME ${library} OUTPUT_NAME busbar LINKER_LANGUAGE CXX)
  target_include_directories(busbar_${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()

# A program in C is linked by the C compiler, which knows nothing of the C++ runtime.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtime "" ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_DUPLICATES runtime)
target_link_libraries(busbar_c_static INTERFACE ${runtime})

if(PROJECT_IS_TOP_LEVEL OR TARGET busbar_simulation)
  include(cmake/install.cmake)
endif()
if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
endif()
