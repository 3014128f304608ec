# find_package(gpcc) gives two targets:
#   gpcc::gpcc      the compiler
#   gpcc::runtime   for a target with marked loops that another compiler links, such as g++ or gfortran

if(NOT TARGET gpcc::runtime)
  get_filename_component(gpcc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_executable(gpcc::gpcc IMPORTED)
  set_target_properties(gpcc::gpcc PROPERTIES IMPORTED_LOCATION "${gpcc_prefix}/bin/gpcc")
  add_library(gpcc::runtime STATIC IMPORTED)
  set_target_properties(gpcc::runtime PROPERTIES
    IMPORTED_LOCATION "${gpcc_prefix}/lib/libgpcc.a"
    INTERFACE_INCLUDE_DIRECTORIES "${gpcc_prefix}/include"
    INTERFACE_LINK_LIBRARIES "m;dl;pthread")
  unset(gpcc_prefix)
endif()
