# A game that takes the C library in one of the two ways that docs/embedding.md shows.
cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES C)

if(BUSBAR_URL)
  include(FetchContent)
  FetchContent_Declare(busbar GIT_REPOSITORY ${BUSBAR_URL} GIT_TAG ${BUSBAR_COMMIT}
    SOURCE_SUBDIR sdk/c)
  FetchContent_MakeAvailable(busbar)
  set(example ${busbar_SOURCE_DIR}/sdk/c/example.c)
else()
  find_package(BusbarC REQUIRED)
  set(example ${CMAKE_PREFIX_PATH}/share/doc/libbusbar/example.c)
endif()

add_executable(game ${example})
target_link_libraries(game PRIVATE Busbar::c_static)
