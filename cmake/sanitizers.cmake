# Builds for scripts/test --address and --thread. They are not for installing.
set(GPCC_SANITIZER "" CACHE STRING "address, thread or nothing")

if(GPCC_SANITIZER STREQUAL address)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1)
  add_link_options(-fsanitize=address,undefined)
  set(sanitizer_libraries "-lasan -lubsan")
elseif(GPCC_SANITIZER STREQUAL thread)
  set(sanitizer_libraries -ltsan)
endif()

# A linker script takes the archive's place, so that whatever links the runtime gets the sanitizer too.
function(sanitize_runtime target)
  if(GPCC_SANITIZER STREQUAL thread)
    target_compile_options(${target} PRIVATE -fsanitize=thread -Wno-tsan)
    # A new thread allocates before ThreadSanitizer has set it up.
    set_source_files_properties(objects/allocations.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
  endif()
  if(GPCC_SANITIZER)
    set(archive ${PROJECT_BINARY_DIR}/lib/libgpcc_sanitized.a)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/libgpcc.ld "INPUT(\"${archive}\" ${sanitizer_libraries})\n")
    add_custom_command(TARGET ${target} POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E rename $<TARGET_FILE:${target}> ${archive}
      COMMAND ${CMAKE_COMMAND} -E copy libgpcc.ld $<TARGET_FILE:${target}>)
  endif()
endfunction()
