# Puts the library where the consumer tests expect it: installed in STAGING/installed, committed in STAGING/repository.
# The repository is a new one, so that uncommitted changes are tested, and a source archive can be too.
file(REMOVE_RECURSE "${STAGING}")
execute_process(COMMAND "${CMAKE_COMMAND}" --install "${BINARY}" --prefix "${STAGING}/installed"
  COMMAND_ERROR_IS_FATAL ANY)

if(GIT)
  file(COPY "${SOURCE}/CMakeLists.txt" "${SOURCE}/cmake" "${SOURCE}/include" DESTINATION "${STAGING}/repository")
  # Neither the user's settings nor a repository that runs these tests from a hook may reach in.
  set(ENV{GIT_CONFIG_GLOBAL} /dev/null)
  foreach(variable IN ITEMS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
    unset(ENV{${variable}})
  endforeach()
  foreach(arguments IN ITEMS "init;--initial-branch=main" "add;." "commit;--quiet;--message=Snapshot")
    execute_process(COMMAND "${GIT}" -c user.name=test -c user.email=test@example.invalid ${arguments}
      WORKING_DIRECTORY "${STAGING}/repository" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()
