# shellcheck shell=bash
# What the checks for other platforms share. Source it after common.sh.

# Every operation on random cases, and the host code that depends most on the system.
common_tests='*.IsRightOnDrawnCases:*.RefusesAnAbsurdSizeAtOnce:Calls.*:DeviceChoice.*:DevicePointers.*'
common_tests+=':EstimatorCalls.*:HostArithmetic.*:Memory.*:OpenClRuntime.*:ParameterFiles.*:ProgramCache.*'
common_tests+=':Rotations.*:Scopes.*:Transfers.*'
export GPUFEAT_BACKEND=opencl GPUFEAT_TEST_DRAWS=${GPUFEAT_TEST_DRAWS:-8}

# configure_cross FOLDER TOOLCHAIN FLAGS [CMAKE OPTION...]: the OpenCL back end and the tests.
# shellcheck disable=SC2154 # common.sh sets the root
configure_cross() {
    # Precompiled headers save more time here than ccache, which cannot store what uses them.
    configure "$1" --toolchain "$root/cmake/toolchains/$2.cmake" -DCMAKE_CXX_FLAGS_RELEASE="$3" \
        -DCMAKE_PROJECT_gpufeat_INCLUDE="$root/cmake/toolchains/quick_tests.cmake" -DCMAKE_CXX_COMPILER_LAUNCHER= \
        -DGPUFEAT_BUILD_TESTS=ON -DGPUFEAT_WARNINGS_AS_ERRORS=ON -DGPUFEAT_WITH_CUDA=OFF "${@:4}"
}

# require_same_digests COMMAND...: runs another platform's gpufeat_digests, and compares it with this one's.
# shellcheck disable=SC2154 # make_scratch sets the folder
require_same_digests() {
    local native
    native=$(test_build)
    build "$native" gpufeat_digests
    make_scratch
    say "Comparing results with this machine's"
    "$native/gpufeat_digests" >"$scratch/here"
    "$@" >"$scratch/there"
    diff --strip-trailing-cr "$scratch/here" "$scratch/there" || die "those results differ from this machine's"
    say "All $(wc -l <"$scratch/here") results have the same bytes"
}
