cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

if(BUSBAR_CHECKOUT)
  include(FetchContent)
  FetchContent_Declare(Busbar SOURCE_DIR ${BUSBAR_CHECKOUT})
  FetchContent_MakeAvailable(Busbar)
else()
  find_package(Busbar 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Busbar::client)
