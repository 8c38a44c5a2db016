#pragma once

#include <cstdlib>

namespace opencv_test {

inline void setVariable(const char* name, const char* value) {
#ifdef _WIN32
    _putenv_s(name, value);
#else
    setenv(name, value, 1); // NOLINT(concurrency-mt-unsafe)
#endif
}

inline void setVariableIfUnset(const char* name, const char* value) {
    if (!std::getenv(name)) // NOLINT(concurrency-mt-unsafe)
        setVariable(name, value);
}

} // namespace opencv_test
