# Succeeds if COMPILE refuses SOURCE with CASE defined, and its first error is the one that the case expects.
cmake_minimum_required(VERSION 3.25)

file(READ "${SOURCE}" text)
if(NOT text MATCHES "defined\\(CASE_${CASE}\\) +// expect: ([^\n]+)")
  message(FATAL_ERROR "CASE_${CASE} in ${SOURCE} has no '// expect: REGEX' on its line")
endif()
set(expected "${CMAKE_MATCH_1}")

set(ENV{LC_ALL} C) # English, with plain quotes.
execute_process(COMMAND ${COMPILE} -DCASE_${CASE} "${SOURCE}" -o "${OBJECT}"
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(status EQUAL 0)
  message(FATAL_ERROR "CASE_${CASE} compiled, but should not.\n${output}")
endif()

# Without the file name, which a loose pattern could match.
string(REGEX MATCH ": (fatal |catastrophic )?error( #[0-9]+(-D)?)?: [^\n]*" first_error "${output}")
if(NOT first_error MATCHES "${expected}")
  message(NOTICE "${output}")
  message(FATAL_ERROR "The first error does not match '${expected}'${first_error}")
endif()
