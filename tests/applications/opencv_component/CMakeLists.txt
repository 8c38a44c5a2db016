cmake_minimum_required(VERSION 3.22)
project(application CXX)

# OpenCV 4 and its bindings build as C++11 by default, so the public headers must too.
set(CMAKE_CXX_STANDARD 11 CACHE STRING "The language level")

find_package(OpenCV REQUIRED COMPONENTS gpufeat)
add_executable(application ../find_package/application.cpp)
target_link_libraries(application PRIVATE ${OpenCV_LIBS})
