#include "objects.hpp"
#include "stitcher.hpp"

#include "primitives/features/device_features.hpp"

namespace cv::gpufeat::python {
namespace {

Holder& holderOf(const Call& call) { return nb::cast<Holder&>(call.self); }

/// Runs `change` under Python's lock, while no other thread is in a call of the object.
template <class Change>
void changeCollection(Call& call, const Change& change) {
    Holder& holder = holderOf(call);
    call.site.setGuard(nullptr);
    call.site.run([&] {
        const std::lock_guard alone(*holder.guard);
        const nb::gil_scoped_acquire locked;
        change(holder);
    });
}

nb::object reduceAlgorithm(nb::handle self) {
    const auto& holder = nb::cast<const Holder&>(self);
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    holder.object->write(storage);
    nb::list calls;
    calls.append(nb::make_tuple("_readText", toPython(storage.releaseAndGetString())));
    if (nb::hasattr(self, "getBackend")) {
        calls.append(nb::make_tuple("setBackend", self.attr("getBackend")()));
        calls.append(nb::make_tuple("setDevice", self.attr("getDevice")()));
    }
    // One at a time, since a collection can have arrays on the host and on a GPU.
    for (const nb::handle descriptors : holder.descriptors)
        calls.append(nb::make_tuple("add", nb::make_tuple(descriptors)));
    if (holder.templates)
        calls.append(holder.templates);
    static Imported rebuild("gpufeat._pickling", "rebuild");
    return nb::make_tuple(rebuild(), nb::make_tuple(self.type(), calls),
                          nb::getattr(self, "__dict__", nb::none()));
}

template <class Function>
void defineSpecial(nb::handle type, const char* name, Function function) {
    nb::cpp_function_def(function, nb::scope(type), nb::name(name), nb::is_method());
}

void requireUnfilled(int listCount, const char* type, const char* download = "downloadArrays") {
    GPUFEAT_REQUIRE(listCount == 0,
                    "a filled %s is on a device and cannot be pickled; pickle what %s() returns", type,
                    download);
}

} // namespace

bool fromPython(nb::handle object, Strictness /*strictness*/, std::vector<Ptr<TemplateModel>>& value) {
    for (const nb::handle item : isSequence(object) ? nb::borrow(object) : nb::make_tuple(object)) {
        const Holder* holder = nullptr;
        if (!nb::try_cast(item, holder, false) || !holder ||
            !value.emplace_back(holder->object.dynamicCast<TemplateModel>()))
            return false;
    }
    return true;
}

void refuseAmbiguousNone(Call& call) {
    GPUFEAT_REQUIRE(
        !call.arguments[1].value.is_none() || holderOf(call).descriptors.empty(),
        "trainDescriptors is None, and the matcher has a collection; to search that, leave it out");
}

nb::object clearObject(Call& call) {
    auto& object = selfOf<Algorithm>(call);
    changeCollection(call, [&](Holder& holder) {
        object.clear();
        holder.collection.clear();
        holder.descriptors = nb::list();
        holder.templates.reset();
    });
    return nb::none();
}

nb::object readFile(Call& call) {
    const String name = call.value<Path>(0);
    const FileStorage storage(name, FileStorage::READ);
    GPUFEAT_REQUIRE(storage.isOpened(), "%s cannot be read", name.c_str());
    selfOf<Algorithm>(call).read(storage.root());
    return nb::none();
}

nb::object writeFile(Call& call) {
    const String name = call.value<Path>(0);
    FileStorage storage(name, FileStorage::WRITE);
    GPUFEAT_REQUIRE(storage.isOpened(), "%s cannot be written", name.c_str());
    selfOf<Algorithm>(call).write(storage);
    return nb::none();
}

nb::object addDescriptors(Call& call) {
    auto& matcher = selfOf<BFMatcher>(call);
    const InputList descriptors(call, 0, Axes::rows);
    call.site.waitAtEnd();
    changeCollection(call, [&](Holder& holder) {
        matcher.add(descriptors.get());
        holder.collection.insert(holder.collection.end(), call.site.arrays().begin(),
                                 call.site.arrays().end());
        holder.descriptors.extend(descriptors.objects());
    });
    return nb::none();
}

nb::object trainDescriptors(Call& call) {
    selfOf<BFMatcher>(call);
    return nb::tuple(holderOf(call).descriptors);
}

nb::object cloneMatcher(Call& call) {
    selfOf<BFMatcher>(call);
    const nb::module_ copy = nb::module_::import_("copy");
    if (!call.value<bool>(0))
        return copy.attr("deepcopy")(call.self);
    nb::object clone = copy.attr("copy")(call.self);
    clone.attr("clear")();
    return clone;
}

nb::object setTemplates(Call& call) {
    auto& matcher = selfOf<TemplateMatcher>(call);
    const InputList templates(call, 0);
    const InputList masks(call, 1);
    call.site.run([&] { matcher.setTemplates(templates.get(), masks.get()); });
    holderOf(call).templates =
        nb::make_tuple("setTemplates", templates.hostCopies(call), masks.hostCopies(call));
    return nb::none();
}

void definePickling(nb::module_& module) {
    const nb::object algorithm = module.attr("Algorithm");
    defineSpecial(algorithm, "__reduce__", reduceAlgorithm);
    defineSpecial(algorithm, "_readText", [](Holder& self, const char* text) {
        self.object->read(FileStorage(text, FileStorage::READ | FileStorage::MEMORY).root());
    });

    // As in C++, a copy of these shares their contents.
    defineSpecial(nb::type<DeviceFeatures>(), "__copy__", [](const DeviceFeatures& self) { return self; });
    defineSpecial(nb::type<DeviceMatches>(), "__copy__", [](const DeviceMatches& self) { return self; });
    defineSpecial(nb::type<DeviceFeatures>(), "__reduce__", [](const DeviceFeatures& self) {
        requireUnfilled(self.imageCount(), "DeviceFeatures");
        return nb::make_tuple(nb::type<DeviceFeatures>(), nb::make_tuple(self.state().requestedCapacity()));
    });
    defineSpecial(nb::type<DeviceMatches>(), "__reduce__", [](const DeviceMatches& self) {
        requireUnfilled(self.pairCount(), "DeviceMatches");
        return nb::make_tuple(nb::type<DeviceMatches>(), nb::tuple());
    });

    defineSpecial(nb::type<DeviceGeometry>(), "__copy__", [](const DeviceGeometry& self) { return self; });
    defineSpecial(nb::type<DeviceGeometry>(), "__reduce__", [](const DeviceGeometry& self) {
        requireUnfilled(self.pairCount(), "DeviceGeometry", "downloadAll");
        return nb::make_tuple(nb::type<DeviceGeometry>(), nb::tuple());
    });

    defineSpecial(nb::type<FlowPyramid>(), "__copy__", [](const FlowPyramid& self) { return self; });
    defineSpecial(nb::type<FlowPyramid>(), "__reduce__", [](const FlowPyramid& self) {
        GPUFEAT_REQUIRE(self.maxLevel() < 0,
                        "a filled FlowPyramid is on a device and cannot be pickled; pickle its image");
        return nb::make_tuple(nb::type<FlowPyramid>(), nb::tuple());
    });

    const nb::object method = nb::type<Queue>().attr("backend");
    nb::module_::import_("gpufeat._pickling")
        .attr("allow_functions")(module.attr("available"), method, nb::type<Queue>()().attr("backend"));

    static Imported reduceFields("gpufeat._pickling", "reduce_fields");
    for (const nb::handle type :
         {nb::type<CameraParams>(), nb::type<MatchFilter>(), nb::type<StereoFilter>(),
          nb::type<TemplateMatch>(), nb::type<TrackedPoints>(), nb::type<TwoViewGeometry>()})
        defineSpecial(type, "__reduce__", [](nb::handle self) { return reduceFields()(self); });
}

} // namespace cv::gpufeat::python
