find_program(NODE_EXECUTABLE node REQUIRED)
find_program(NPM_EXECUTABLE npm REQUIRED)

# The build folder gets only the few packages that the bundle needs.
set(manifests package.json package-lock.json .npmrc)
list(TRANSFORM manifests PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_custom_command(OUTPUT node_modules/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${NPM_EXECUTABLE} ci --omit=dev --prefer-offline --loglevel=error
  DEPENDS ${manifests}
  COMMENT "Installing the browser client's packages" VERBATIM)

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS
  public/* src/* style/* ${PROJECT_SOURCE_DIR}/proto/busbar/v1/*.proto
  ${PROJECT_SOURCE_DIR}/sdk/typescript/generate.js ${PROJECT_SOURCE_DIR}/sdk/typescript/src/client/*)
add_custom_command(OUTPUT generated/assets.cpp
  COMMAND ${CMAKE_COMMAND} -E env PROTOC=$<TARGET_FILE:protobuf::protoc>
    ${NODE_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/build.js .
  DEPENDS build.js ${inputs} ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json
  COMMENT "Bundling the browser client" VERBATIM)

add_library(busbar_web STATIC ${CMAKE_CURRENT_BINARY_DIR}/generated/assets.cpp)
set_target_properties(busbar_web PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(busbar_web PUBLIC ${PROJECT_SOURCE_DIR}/client-test)

if(BUSBAR_TESTS)
  # Tests that need the development packages, in this folder's node_modules, require this fixture.
  add_test(NAME web.packages COMMAND ${NPM_EXECUTABLE} ci --prefer-offline
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(web.packages PROPERTIES FIXTURES_SETUP web_packages)
endif()

# The page is the same in every build, so one is enough to test it.
if(BUSBAR_TESTS AND CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME web.client COMMAND ${NPM_EXECUTABLE} test -- --output ${CMAKE_CURRENT_BINARY_DIR}/results
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(web.client PROPERTIES FIXTURES_REQUIRED web_packages PROCESSORS 2 TIMEOUT 1200
    ENVIRONMENT BUSBAR_PROGRAM=$<TARGET_FILE:busbar>)
endif()
