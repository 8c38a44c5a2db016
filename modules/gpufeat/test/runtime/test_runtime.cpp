// Device choice and the program cache.

#include "test_precomp.hpp"

#include "support/environment.hpp"
#include "support/threads.hpp"

#include "runtime/device_choice.hpp"
#include "runtime/disk_cache.hpp"

#include <csignal>
#include <fstream>

#ifndef _WIN32
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace opencv_test {
namespace {

namespace fs = std::filesystem;
using namespace cv::gpufeat::impl;

/// Sets an environment variable for a while.
class Variable {
public:
    Variable(const char* name, const char* value) : name_(name) {
        if (const char* old = std::getenv(name)) // NOLINT(concurrency-mt-unsafe)
            old_ = old;
        setVariable(name, value);
    }
    ~Variable() { setVariable(name_, old_.c_str()); }

private:
    const char* name_;
    std::string old_;
};

TEST(DeviceChoice, SettingBeatsEnvironmentBeatsContainer) {
    const gpufeat::Backend tested = testedBackend();
    const bool isCuda = tested == gpufeat::BACKEND_CUDA;
    {
        const Variable chosen("GPUFEAT_BACKEND", isCuda ? "CUDA" : "opencl");
        for (const Residence residence : {Residence::host, Residence::openCl, Residence::cuda})
            EXPECT_EQ(chooseTarget(gpufeat::BACKEND_AUTO, residence).device->backend(), tested);
    }
    const Variable other("GPUFEAT_BACKEND", isCuda ? "opencl" : "cuda");
    EXPECT_EQ(chooseTarget(tested, Residence::host).device->backend(), tested);
    const Variable wrong("GPUFEAT_BACKEND", "vulkan");
    EXPECT_TRUE(refuses([] { gpufeat::available(); }, {"GPUFEAT_BACKEND is 'vulkan'", "cuda or opencl"}));
}

TEST(DeviceChoice, MatGoesToCudaIfThereIsAny) {
    const Variable unset("GPUFEAT_BACKEND", "");
    const bool hasCuda = gpufeat::available(gpufeat::BACKEND_CUDA);
    EXPECT_EQ(chooseTarget(gpufeat::BACKEND_AUTO, Residence::host).device->backend(),
              hasCuda ? gpufeat::BACKEND_CUDA : gpufeat::BACKEND_OPENCL);
    if (!hasCuda) {
        EXPECT_TRUE(
            refuses([] { chooseTarget(gpufeat::BACKEND_CUDA, Residence::host); }, {"no device", "CUDA"}));
    }
}

TEST(DeviceChoice, ListOfGpuMatOutputsBeatsAUMatInput) {
    const Variable unset("GPUFEAT_BACKEND", "");
    std::vector<cuda::GpuMat> levels;
    const auto read = [&] {
        gpufeat::ORB::create()->readLevels(copyAs(UMat(), noiseImage({40, 30})), levels);
    };
    if (!gpufeat::available(gpufeat::BACKEND_CUDA)) {
        EXPECT_TRUE(refuses(read, {"no device", "CUDA"}));
    } else if (hasGpuMat()) {
        read();
        EXPECT_EQ(mismatch(copyToMat(levels.at(0)), noiseImage({40, 30})), "");
    }
}

TEST(OpenClRuntime, UMatStaysWithOpenCvsQueue) {
    const Variable unset("GPUFEAT_BACKEND", "");
    const UMat image = copyAs(UMat(), noiseImage({8, 8}));
    const Array array(image, "image");
    const Target target = chooseTarget(gpufeat::BACKEND_OPENCL, array.residence());
    const bool openCvHasOpenCl = getBuildInformation().find("  OpenCL:") != std::string::npos &&
                                 getBuildInformation().find("Include path:") != std::string::npos;
    ASSERT_EQ(array.residence(), openCvHasOpenCl ? Residence::openCl : Residence::host);
    if (openCvHasOpenCl) {
        Job job(target);
        EXPECT_EQ(target.queue, ocl::Queue::getDefault().ptr());
        EXPECT_EQ(array.bind(job).buffer.handle(), image.handle(ACCESS_READ));
    }
}

class ProgramCache : public testing::Test {
protected:
    void TearDown() override { fs::remove_all(folder); }

    fs::path onlyFile() const {
        EXPECT_EQ(std::distance(fs::directory_iterator(folder), fs::directory_iterator()), 1);
        return fs::directory_iterator(folder)->path();
    }

    fs::path folder = tempfile();
    DiskCache cache{folder};
    std::string binary = std::string("first\n\0second", 13);
};

TEST_F(ProgramCache, ReturnsWhatWasStored) {
    EXPECT_FALSE(cache.load("key"));
    cache.store("key", binary);
    EXPECT_EQ(cache.load("key").value_or(""), binary);
    EXPECT_FALSE(cache.load("another key"));
}

TEST_F(ProgramCache, DamageIsAMiss) {
    cache.store("key", binary);
    std::ofstream(onlyFile(), std::ios::app) << 'x';
    EXPECT_FALSE(cache.load("key"));
    fs::resize_file(onlyFile(), 0);
    EXPECT_FALSE(cache.load("key"));
    cache.store("key", binary);
    EXPECT_TRUE(cache.load("key"));
}

#ifndef _WIN32 // which has other permissions, and no limit on the size of a file
TEST_F(ProgramCache, FolderThatOthersCanWriteIsNotUsed) {
    cache.store("key", binary);
    fs::permissions(folder, fs::perms::others_write, fs::perm_options::add);
    EXPECT_FALSE(cache.load("key"));
}

TEST_F(ProgramCache, FileThatAnotherUserCouldHaveWrittenIsNotUsed) {
    cache.store("key", binary);
    fs::permissions(onlyFile(), fs::perms::group_write, fs::perm_options::add);
    EXPECT_FALSE(cache.load("key"));
    cache.store("key", binary);
    // Only root can give a file away.
    const bool isGivenAway = chown(onlyFile().c_str(), geteuid() + 1, getegid()) == 0;
    EXPECT_EQ(cache.load("key").has_value(), !isGivenAway);
}

TEST_F(ProgramCache, ReadOnlyFolderIsStillRead) {
    cache.store("key", binary);
    fs::permissions(folder, fs::perms::owner_write, fs::perm_options::remove);
    cache.store("key", binary);
    EXPECT_EQ(cache.load("key").value_or(""), binary);
    fs::permissions(folder, fs::perms::owner_all);
}

TEST_F(ProgramCache, FullDiskLeavesTheOldFileAndNoDraft) {
    cache.store("key", binary);
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{1000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    cache.store("key", std::string(100000, 'x'));
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(cache.load("key").value_or(""), binary);
    EXPECT_TRUE(fs::exists(onlyFile()));
}
#endif

TEST_F(ProgramCache, ReadersSeeWholeFilesWhileOthersWrite) {
    cache.store("key", std::string(100000, 'a'));
    onEightThreads([&](int thread) {
        for (int i = 0; i < 20; ++i) {
            cache.store("key", std::string(100000, static_cast<char>('a' + thread)));
            const std::string value = cache.load("key").value_or("");
#ifdef _WIN32 // where a file cannot be opened while it is being replaced
            if (value.empty())
                continue;
#endif
            EXPECT_EQ(std::count(value.begin(), value.end(), value[0]), 100000);
        }
    });
    EXPECT_EQ(cache.load("key").value_or("").size(), 100000U);
}

TEST_F(ProgramCache, FolderThatCannotBeMadeIsNoFault) {
    std::ofstream(folder) << "a file is in the way";
    const DiskCache blocked(folder / "programs");
    blocked.store("key", binary);
    EXPECT_FALSE(blocked.load("key"));
}

} // namespace
} // namespace opencv_test
