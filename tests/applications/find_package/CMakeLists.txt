cmake_minimum_required(VERSION 3.22)
project(application CXX)

find_package(gpufeat REQUIRED)
add_executable(application application.cpp)
target_link_libraries(application PRIVATE gpufeat::gpufeat)
