# One test for each page of the manual: its examples run, and its links resolve. See check.py.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${PROJECT_SOURCE_DIR}/README.md ${pages})
  cmake_path(GET page STEM name)
  # Debian's own Python, which sees the Debian modules that the Python examples import.
  add_test(NAME docs.${name}
    COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check.py
      --server $<TARGET_FILE:busbar> --client $<TARGET_FILE:busbar-client> ${page})
endforeach()

add_test(NAME docs.checker COMMAND /usr/bin/python3 -B -m unittest --verbose check_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(docs.checker PROPERTIES ENVIRONMENT
  "BUSBAR_SERVER=$<TARGET_FILE:busbar>;BUSBAR_CLIENT=$<TARGET_FILE:busbar-client>")
