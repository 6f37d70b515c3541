add_executable(hoarfrost arguments.cpp commands.cpp main.cpp)
target_link_libraries(hoarfrost PRIVATE hoarfrost_batch CLI11::CLI11)
set_target_properties(hoarfrost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Parsing a command line takes no time, but optimising CLI11 does.
set_property(SOURCE arguments.cpp PROPERTY COMPILE_OPTIONS -O0)
