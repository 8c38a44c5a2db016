#include "call.hpp"

#include "runtime/gpumat.hpp"

namespace cv::gpufeat::python {

std::vector<std::vector<KeyPoint>> Call::keypointLists(size_t position) const {
    std::vector<std::vector<KeyPoint>> lists;
    for (const nb::handle list : arguments[position].value)
        lists.push_back(keypointsFrom(list));
    return lists;
}

void Call::follow(size_t position) {
    const auto [name, like] = arguments[position];
    if (!like.is_none())
        site.add(borrowPlace(like, name), name);
}

nb::object Call::rows(const std::vector<std::vector<KeyPoint>>& lists) {
    return tupleOf(lists, [&](const std::vector<KeyPoint>& list) { return rows(list); });
}

nb::object Call::table(const MatchTable& matches) {
    return nb::make_tuple(site.arrayOf(matches.indices), site.columnOf(matches.distances));
}

nb::object Call::tables(const std::vector<std::vector<DMatch>>& lists) {
    std::vector<nb::object> made;
    made.reserve(lists.size());
    for (const std::vector<DMatch>& list : lists)
        made.push_back(table(tableOf(list)));
    return nb::make_tuple(tupleOf(made, [](const nb::object& both) -> nb::object { return both[0]; }),
                          tupleOf(made, [](const nb::object& both) -> nb::object { return both[1]; }));
}

nb::object Call::neighbours(const std::vector<std::vector<DMatch>>& lists, int k, bool withImages) {
    const MatchTable found = neighbourTableOf(lists, k);
    const nb::object indices = site.arrayOf(found.indices);
    const nb::object distances = site.arrayOf(found.distances);
    return withImages ? nb::make_tuple(indices, distances, site.arrayOf(found.images))
                      : nb::make_tuple(indices, distances);
}

Input::Input(Call& call, size_t position, Axes axes) {
    const auto [name, array] = call.arguments[position];
    if (!array.is_none())
        array_ = &call.site.add(borrowInput(array, name, axes), name);
}

_InputArray Input::get() const {
    if (!array_)
        return {};
    return array_->device == onHost ? _InputArray(array_->mat) : _InputArray(array_->gpuMat);
}

InputList::InputList(Call& call, size_t position, Axes axes) {
    static Imported split("gpufeat._libraries", "split_batch");
    const auto [name, given] = call.arguments[position];
    if (given.is_none())
        return;
    nb::object arrays = nb::borrow(given);
    if (!isSequence(given))
        arrays = axes == Axes::volume ? nb::make_tuple(given) : split()(given, name);
    bool hasHostArray = false;
    for (const nb::handle item : arrays) {
        mats_.emplace_back();
        gpuMats_.emplace_back();
        if (item.is_none()) {
            objects_.append(item);
            continue;
        }
        const BorrowedArray& array = call.site.add(borrowInput(item, name, axes), name);
        objects_.append(array.array);
        mats_.back() = array.mat;
        gpuMats_.back() = array.gpuMat;
        isOnDevice_ |= !array.gpuMat.empty();
        hasHostArray |= !array.mat.empty();
    }
    GPUFEAT_REQUIRE(!isOnDevice_ || !hasHostArray,
                    "%s has arrays on the host and on a GPU; move them all to one place", name);
}

nb::object InputList::hostCopies(Call& call) const {
    std::vector<Mat> copies;
    call.site.run([&] {
        for (size_t i = 0; i < mats_.size(); ++i)
            copies.push_back(isOnDevice_ ? impl::downloadGpuMat(gpuMats_[i]) : mats_[i].clone());
    });
    return tupleOf(copies, [](const Mat& copy) { return copy.empty() ? nb::none() : toNumpy(copy); });
}

Output::Output(Call& call, Argument given, bool isInput) : site_(call.site), name_(given.name) {
    // cv2 programs pass an empty array as a placeholder.
    if (given.value.is_none() || nb::getattr(given.value, "size", nb::none()).equal(nb::int_(0)))
        return;
    if (isInput && !canFill(given.value))
        if (BorrowedArray input = borrowInput(given.value, name_, Axes::table); input.device == onHost) {
            mat_ = site_.add(std::move(input), name_).mat.clone();
            return;
        }
    given_ = &site_.add(borrowOutput(given.value, name_), name_);
    mat_ = given_->mat;
    gpuMat_ = given_->gpuMat;
}

nb::object Output::result(IfEmpty ifEmpty) {
    const void* data = isOnDevice() ? gpuMat_.data : mat_.data;
    if (data && given_ && given_->memory.size() > 0) {
        if (data == given_->memory.data())
            return given_->array;
        const int depth = isOnDevice() ? gpuMat_.depth() : mat_.depth();
        const int givenDepth = isOnDevice() ? given_->gpuMat.depth() : given_->mat.depth();
        // This is most often a mask in the output's position, which cv2 would ignore without a word.
        GPUFEAT_REQUIRE(depth == givenDepth,
                        "%s is an output of %s, but an array of %s was passed in its position; pass None "
                        "there, and a mask by its name",
                        name_, elementNameOf(depth), elementNameOf(givenDepth));
        const auto hasItsSize = [&](const BorrowedArray& other) {
            return !other.isOutput && other.size() == given_->size();
        };
        GPUFEAT_REQUIRE(std::none_of(site_.arrays().begin(), site_.arrays().end(), hasItsSize),
                        "%s is an output, but the array in its position has an input's size and not the "
                        "result's; pass None there, and a mask by its name",
                        name_);
    }
    if (!data && ifEmpty == IfEmpty::none)
        return nb::none();
    return isOnDevice() ? site_.arrayOf(gpuMat_) : site_.arrayOf(mat_);
}

OutputList::OutputList(Call& call, size_t position) : call_(call), name_(call.arguments[position].name) {
    const nb::handle given = call.arguments[position].value;
    if (!given.is_none())
        for (const nb::handle item : given)
            outputs_.emplace_back(call, Argument{name_, item});
}

_OutputArray OutputList::get() {
    for (const Output& output : outputs_) {
        GPUFEAT_REQUIRE(
            output.isOnDevice() == call_.site.isOnDevice(),
            "%s has an array on the host, but the call is on a GPU; pass None, and use the result", name_);
        mats_.push_back(output.mat_);
        gpuMats_.push_back(output.gpuMat_);
    }
    return call_.site.isOnDevice() ? _OutputArray(gpuMats_) : _OutputArray(mats_);
}

nb::object OutputList::result(IfEmpty ifEmpty) {
    const size_t count = call_.site.isOnDevice() ? gpuMats_.size() : mats_.size();
    mats_.resize(count);
    gpuMats_.resize(count);
    size_t position = 0;
    return tupleOf(mats_, [&](const Mat& mat) {
        Output output = position < outputs_.size() ? outputs_[position] : Output(call_, Argument{name_});
        output.mat_ = mat;
        output.gpuMat_ = gpuMats_[position++];
        return output.result(ifEmpty);
    });
}

} // namespace cv::gpufeat::python
