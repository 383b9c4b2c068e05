# The names of the runtime API come from its own headers.
set(MISSING_FUNCTIONS "")
foreach(header IN ITEMS cuda_runtime_api.h cuda_gl_interop.h)
  find_file(path_of_${header} ${header} HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
  file(READ "${path_of_${header}}" text)
  string(REGEX MATCHALL "CUDARTAPI +cuda[A-Za-z0-9_]+" functions "${text}")
  list(APPEND MISSING_FUNCTIONS ${functions})
endforeach()
list(TRANSFORM MISSING_FUNCTIONS REPLACE "CUDARTAPI +(.+)" "MISSING(\\1)")
list(REMOVE_DUPLICATES MISSING_FUNCTIONS)
list(JOIN MISSING_FUNCTIONS "\n" MISSING_FUNCTIONS)
configure_file(missing.cpp.in missing.cpp @ONLY)

# With the real library's own name and symbol version, the loader takes this one in its place.
set(real_name libcudart.so.${CUDAToolkit_VERSION_MAJOR})
file(CONFIGURE OUTPUT exports.map CONTENT "${real_name} { global: cuda*; __cuda*; warpbook_*; local: *; };\n")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpbook_cudart MODULE ${sources} ../channel.cpp "${CMAKE_CURRENT_BINARY_DIR}/missing.cpp")
target_link_libraries(warpbook_cudart PRIVATE warpbook_settings Threads::Threads)
target_include_directories(warpbook_cudart SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(warpbook_cudart PRIVATE -O1)
target_link_options(warpbook_cudart PRIVATE "LINKER:-soname,${real_name}" "LINKER:--no-undefined"
                    "LINKER:--version-script,${CMAKE_CURRENT_BINARY_DIR}/exports.map")
set_target_properties(warpbook_cudart PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${WARPBOOK_SUPPORT_DIR}")
add_dependencies(workbook warpbook_cudart)
