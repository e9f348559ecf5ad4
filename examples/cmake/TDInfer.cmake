# Runs tdinfer before TableGen, so that a faulty backend stops the build with tdinfer's diagnostics.
# Copy this file beside the backend's CMakeLists.txt, and add there, after add_public_tablegen_target:
#
#   include(${CMAKE_CURRENT_SOURCE_DIR}/TDInfer.cmake)
#   tdinfer_check(BPFCommonTableGen) # flags such as --strict may follow

find_program(TDINFER tdinfer DOC "The program that checks a backend before TableGen")

function(tdinfer_check target)
  if(NOT TDINFER)
    message(STATUS "tdinfer not found: ${target} is built without its check")
    return()
  endif()

  # tablegen() takes its folders and macros from these two places.
  get_directory_property(includes INCLUDE_DIRECTORIES)
  list(REMOVE_ITEM includes "")
  list(TRANSFORM includes PREPEND -I)
  string(REGEX MATCHALL ";-[ID];?[^;]+" flags ";${LLVM_TABLEGEN_FLAGS}")

  # It runs in every build, since only the check itself knows which files the backend includes.
  add_custom_target(${target}-tdinfer
    COMMAND "${TDINFER}" check "-I${CMAKE_CURRENT_SOURCE_DIR}" ${includes} ${flags} ${ARGN} "${CMAKE_CURRENT_SOURCE_DIR}"
    DEPENDS ${LLVM_TARGET_DEPENDS}
    VERBATIM)
  add_dependencies(${target} ${target}-tdinfer)
endfunction()
