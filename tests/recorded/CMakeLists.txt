# Each group of recordings is one test. Debian's own Python sees Debian's Protobuf module.
foreach(group scripts scenarios tours clients saves)
  add_test(NAME recorded.${group}
    COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check.py $<TARGET_FILE:busbar> ${group})
endforeach()
