// What every class has: parameter files, and the choice of a device.

#include "support/fresh_process.hpp"
#include "support/public_classes.hpp"

#include <map>

namespace opencv_test {
namespace {

using Numbers = std::map<std::string, double>;

std::string textOf(const Algorithm& object) {
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    object.write(storage);
    return storage.releaseAndGetString();
}

Numbers numbersOf(const Algorithm& object) {
    const FileStorage storage(textOf(object), FileStorage::READ | FileStorage::MEMORY);
    Numbers numbers;
    for (const FileNode& node : storage.root())
        if (node.isInt() || node.isReal())
            numbers[node.name()] = node.real();
    numbers.erase("gpufeatFormat");
    numbers.erase("format");
    return numbers;
}

void readText(Algorithm& object, const std::string& text) {
    object.read(FileStorage(text, FileStorage::READ | FileStorage::MEMORY).root());
}

void readLines(Algorithm& object, const std::string& lines) {
    readText(object, "%YAML:1.0\n---\n" + lines + "\n");
}

/// Gives the setting the first other value that it takes.
bool change(Algorithm& object, const std::string& key, double now) {
    for (const double value : {now + 1, now + 2, now - 1, now / 2, 0.0, 100.0, now - 2}) {
        try {
            readLines(object, format("%s: %.17g", key.c_str(), value));
        } catch (const cv::Exception&) {
            continue;
        }
        if (numbersOf(object)[key] != now)
            return true;
    }
    return false;
}

TEST(ParameterFiles, RestoreEachSettingOfEachClass) {
    for (const PublicClass& kind : publicClasses()) {
        const Numbers defaults = numbersOf(*kind.createOn(gpufeat::ANY_DEVICE));
        EXPECT_GE(defaults.size(), 2U) << kind.name;
        Ptr<Algorithm> changed = kind.createOn(gpufeat::ANY_DEVICE);
        for (const auto& [key, value] : defaults) {
            // An earlier change may allow this one, or forbid it.
            if (!change(*changed, key, value)) {
                changed = kind.createOn(gpufeat::ANY_DEVICE);
                EXPECT_TRUE(change(*changed, key, value)) << kind.name << " " << key;
            }
            const Ptr<Algorithm> restored = kind.createOn(gpufeat::ANY_DEVICE);
            readText(*restored, textOf(*changed));
            EXPECT_EQ(textOf(*restored), textOf(*changed));
        }
    }
}

TEST(ParameterFiles, FromSaveOpenAtTheirRootOrTheirFirstNode) {
    for (const PublicClass& kind : publicClasses())
        for (const char* extension : {".yml", ".xml", ".json"}) {
            const Ptr<Algorithm> saved = kind.createOn(gpufeat::ANY_DEVICE);
            const std::string defaults = textOf(*saved);
            for (const auto& [key, value] : numbersOf(*saved))
                change(*saved, key, value);
            ASSERT_NE(textOf(*saved), defaults);
            const std::string path = tempfile(extension);
            saved->save(path);
            const FileStorage file(path, FileStorage::READ);
            for (const FileNode& node : {file.root(), file.getFirstTopLevelNode()}) {
                const Ptr<Algorithm> restored = kind.createOn(gpufeat::ANY_DEVICE);
                restored->read(node);
                EXPECT_EQ(textOf(*restored), textOf(*saved)) << kind.name << extension;
            }
            std::remove(path.c_str());
        }
}

TEST(ParameterFiles, OfStockClassesLoad) {
    for (const PublicClass& kind : publicClasses()) {
        if (!kind.stock)
            continue;
        const Ptr<Algorithm> object = kind.createOn(gpufeat::ANY_DEVICE);
        FileStorage written(".yml", FileStorage::WRITE | FileStorage::MEMORY);
        written << "object"
                << "{";
        kind.stock->write(written);
        written << "}";
        const FileStorage storage(written.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY);
        object->read(storage["object"]);
        Numbers loaded = numbersOf(*object);
        // Before 4.7, the stock classes write nothing.
        for (const FileNode& node : storage["object"])
            EXPECT_TRUE(node.isString() || loaded[node.name()] == node.real())
                << kind.name << " " << node.name();
    }
}

TEST(ParameterFiles, MalformedOnesChangeNothing) {
    for (const PublicClass& kind : publicClasses()) {
        SCOPED_TRACE(kind.name);
        const Ptr<Algorithm> object = kind.createOn(gpufeat::ANY_DEVICE);
        const std::string before = textOf(*object);
        const Numbers defaults = numbersOf(*object);
        // A sound change that comes with the fault must not stay either.
        const auto soundLineBeside = [&](const std::string& faultyKey) {
            for (const auto& [key, value] : defaults) {
                const Ptr<Algorithm> other = kind.createOn(gpufeat::ANY_DEVICE);
                if (key != faultyKey && change(*other, key, value))
                    return format("%s: %.17g\n", key.c_str(), numbersOf(*other)[key]);
            }
            ADD_FAILURE() << "no setting can change";
            return std::string();
        };
        for (const auto& entry : defaults) {
            const std::string line = soundLineBeside(entry.first) + entry.first;
            for (const char* value : {": many", ": [1, 2]", ": .Nan"})
                EXPECT_TRUE(refuses([&] { readLines(*object, line + value); }, {})) << line << value;
        }
        EXPECT_TRUE(refuses([&] { readLines(*object, soundLineBeside("") + "gpufeatFormat: 2"); },
                            {"gpufeatFormat"}));
        EXPECT_TRUE(refuses([&] { readLines(*object, "- 1\n- 2"); }, {"map"}));
        EXPECT_EQ(textOf(*object), before);
    }
}

Mat resultOn(const PublicClass& kind, int device, InputArray image) {
    Mat result;
    kind.use(*kind.createOn(device), image, result);
    return result;
}

Mat smallPhotograph() { return sampleImage("graf1.png")(Rect(200, 200, 120, 100)).clone(); }

/// Each device gives the same result, and a number past the last is refused.
void runOnEachDevice() {
    const Mat image = smallPhotograph();
    const int count = gpufeat::deviceCount();
    for (const PublicClass& kind : publicClasses()) {
        SCOPED_TRACE(kind.name);
        const Mat expected = resultOn(kind, gpufeat::ANY_DEVICE, image);
        EXPECT_FALSE(expected.empty());
        for (int device = 0; device < count; ++device)
            EXPECT_EQ(mismatch(resultOn(kind, device, image), expected, 1e-3), "");
        EXPECT_TRUE(refuses([&] { resultOn(kind, count, image); }, {format("no device %d", count)}));
        EXPECT_TRUE(refuses([&] { kind.createOn(-2); }, {"device is -2"}));
    }
}

TEST(ParameterFiles, FromAnotherMachineLeaveTheDeviceAlone) {
    for (const PublicClass& kind : publicClasses()) {
        const Ptr<Algorithm> object = kind.createOn(gpufeat::ANY_DEVICE);
        readText(*object, textOf(*kind.createOn(7)));
        // Version 0.3.0 wrote these keys.
        readLines(*object, "backend: 1\ndevice: 7\ngpufeatFormat: 1");
        Mat result;
        kind.use(*object, smallPhotograph(), result);
        EXPECT_EQ(mismatch(result, resultOn(kind, gpufeat::ANY_DEVICE, smallPhotograph())), "") << kind.name;
    }
}

TEST(Devices, EachRunsEachClass) { runOnEachDevice(); }

void runOnTwoDevices() {
    EXPECT_GE(gpufeat::deviceCount(), 2);
    runOnEachDevice();
    for (const PublicClass& kind : publicClasses())
        if (ocl::useOpenCL()) {
            const UMat image = copyAs(UMat(), smallPhotograph());
            EXPECT_TRUE(
                refuses([&] { resultOn(kind, 1, image); }, {"UMat is on device 0", "a DeviceScope chose 1"}));
        }
    exitWithVerdict();
}

// PoCL can show a processor as several devices.
TEST(PoclDevices, TwoRunEachClassAndRefuseEachOthersData) {
    EXPECT_EQ(exitCodeOfFreshProcess(runOnTwoDevices, "POCL_DEVICES='pthread pthread'"),
              passedInFreshProcess);
}

} // namespace
} // namespace opencv_test
