# add_subdirectory() this folder, and link spellwire::spellwire (static) or spellwire::shared.
# Both serve C99 and C++17.
cmake_minimum_required(VERSION 3.21)
project(spellwire LANGUAGES C CXX)

set(SPELLWIRE_LIBRARY_DIR "" CACHE PATH "A folder with the libraries built already; if empty, Cargo builds them")

set(folder "${SPELLWIRE_LIBRARY_DIR}")
if(NOT folder)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
endif()
set(static "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}spellwire_ffi${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared "${folder}/${CMAKE_SHARED_LIBRARY_PREFIX}spellwire_ffi${CMAKE_SHARED_LIBRARY_SUFFIX}")

add_library(spellwire::spellwire STATIC IMPORTED GLOBAL)
add_library(spellwire::shared SHARED IMPORTED GLOBAL)
set_target_properties(spellwire::spellwire PROPERTIES IMPORTED_LOCATION "${static}")
set_target_properties(spellwire::shared PROPERTIES IMPORTED_LOCATION "${shared}" IMPORTED_IMPLIB "${shared}.lib" IMPORTED_NO_SONAME TRUE)
foreach(target spellwire::spellwire spellwire::shared)
    target_include_directories(${target} INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/c" "${CMAKE_CURRENT_SOURCE_DIR}/cpp")
endforeach()

if(WIN32)
    target_link_libraries(spellwire::spellwire INTERFACE advapi32 bcrypt crypt32 ntdll userenv ws2_32)
elseif(APPLE)
    target_link_libraries(spellwire::spellwire INTERFACE "-framework CoreFoundation" "-framework Security")
else()
    target_link_libraries(spellwire::spellwire INTERFACE m pthread ${CMAKE_DL_LIBS})
endif()

if(NOT SPELLWIRE_LIBRARY_DIR)
    find_program(CARGO cargo REQUIRED)
    add_custom_target(spellwire_cargo
        COMMAND "${CARGO}" build --release --locked -p spellwire-ffi --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/.."
        BYPRODUCTS "${static}" "${shared}"
        USES_TERMINAL)
    add_dependencies(spellwire::spellwire spellwire_cargo)
    add_dependencies(spellwire::shared spellwire_cargo)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_C_STANDARD 99)
    set(CMAKE_C_EXTENSIONS OFF)
    set(CMAKE_CXX_STANDARD 17)
    if(NOT MSVC)
        add_compile_options(-Wall -Wextra -Werror -pedantic-errors "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-Wconversion>")
    endif()

    function(program name source library)
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ${library})
    endfunction()
    program(first_cast_c c/examples/first_cast.c spellwire::spellwire)
    program(client_c c/examples/client.c spellwire::shared)
    program(first_cast_cpp cpp/examples/first_cast.cpp spellwire::shared)
    program(client_cpp cpp/examples/client.cpp spellwire::shared)
    program(tests_cpp cpp/tests/tests.cpp spellwire::shared)
endif()
