# busbar.wasm, a module with none of Emscripten's JavaScript. The npm package loads it.

# Without this nothing is caught, and a failed allocation would end the program.
target_compile_options(busbar_c_calls PRIVATE -fwasm-exceptions)
target_link_options(busbar_c_static INTERFACE -fwasm-exceptions)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/busbar.h)
file(READ include/busbar.h header)
string(REGEX MATCHALL " busbar_[a-z_]+\\(" functions "${header}")
list(TRANSFORM functions REPLACE " (.*)\\(" "_\\1")
list(JOIN functions "," functions)

set_target_properties(busbar_c_calls PROPERTIES POSITION_INDEPENDENT_CODE OFF)
add_executable(busbar_wasm ${objects})
set_target_properties(busbar_wasm PROPERTIES OUTPUT_NAME busbar SUFFIX .wasm LINKER_LANGUAGE CXX)
target_link_options(busbar_wasm PRIVATE -fwasm-exceptions --no-entry -sSTANDALONE_WASM
  -sEXPORTED_FUNCTIONS=${functions},_malloc,_free -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB
  # The stack lies at the start of the memory, so that an overflow traps and overwrites nothing.
  -sSTACK_SIZE=1MB LINKER:--stack-first
  # A link at -O2 would run wasm-opt, and conda-forge's is too old for its Emscripten.
  -O1)
install(TARGETS busbar_wasm)
