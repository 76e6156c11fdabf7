include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(OpenSSL)
find_dependency(Protobuf)
find_dependency(absl)
find_dependency(fmt)

include(${CMAKE_CURRENT_LIST_DIR}/BusbarTargets.cmake)
