cmake_minimum_required(VERSION 3.22)
project(application CXX)

include(FetchContent)
FetchContent_Declare(gpufeat GIT_REPOSITORY "${GPUFEAT_URL}" GIT_TAG "${GPUFEAT_COMMIT}")
FetchContent_MakeAvailable(gpufeat)
add_executable(application ../find_package/application.cpp)
target_link_libraries(application PRIVATE gpufeat::gpufeat)
