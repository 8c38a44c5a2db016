#include "records.hpp"

#include "arrays.hpp"

#include <cstring>

namespace cv::gpufeat::python {
namespace {

nb::object construct(nb::handle type, const KeyPoint& point) {
    return type(point.pt.x, point.pt.y, point.size, point.angle, point.response, point.octave,
                point.class_id);
}

nb::object construct(nb::handle type, const DMatch& match) {
    return type(match.queryIdx, match.trainIdx, match.imgIdx, match.distance);
}

void* bodyOf(nb::handle object) { return object.ptr() + 1; }

/// The Python class of a KeyPoint or DMatch: cv2's if that is installed.
template <class Record>
class RecordType {
public:
    /// cv2's objects are a header and the C++ structure. Where a probe shows that, the bytes are copied,
    /// which is ten times faster than the constructor.
    RecordType(const char* name, const Record& probe)
        : type_(nb::module_::import_("gpufeat._records").attr("record_type")(name).release()) {
        const auto bytes = nb::cast<size_t>(type_.attr("__basicsize__"));
        const nb::object made = construct(type_, probe);
        isPlain_ = bytes == alignSize(sizeof(PyObject) + sizeof(Record), alignof(PyObject)) &&
                   std::memcmp(bodyOf(made), static_cast<const void*>(&probe), sizeof(Record)) == 0;
    }

    nb::object make(const Record& record) const {
        if (!isPlain_)
            return construct(type_, record);
        nb::object made = nb::steal(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type_.ptr()), 0));
        if (!made)
            nb::raise_python_error();
        std::memcpy(bodyOf(made), &record, sizeof(Record));
        return made;
    }

    /// Null if the fields have to be read by name.
    const Record* bytesOf(nb::handle object) const {
        return isPlain_ && object.type().is(type_) ? static_cast<const Record*>(bodyOf(object)) : nullptr;
    }

private:
    nb::handle type_;
    bool isPlain_ = false;
};

const RecordType<KeyPoint>& keypointType() {
    static Lazy<RecordType<KeyPoint>> type;
    return type.get([] { return RecordType("KeyPoint", KeyPoint(1, 2, 3, 4, 5, 6, 7)); });
}

const RecordType<DMatch>& matchType() {
    static Lazy<RecordType<DMatch>> type;
    return type.get([] { return RecordType("DMatch", DMatch(1, 2, 3, 4)); });
}

template <class Value>
bool readField(nb::handle object, const char* name, Value& value) {
    return fromPython(nb::getattr(object, name, nb::none()), Strictness::strict, value);
}

KeyPoint keypointFrom(nb::handle object) {
    if (const KeyPoint* plain = keypointType().bytesOf(object))
        return *plain;
    KeyPoint point;
    GPUFEAT_REQUIRE(
        readField(object, "pt", point.pt) && readField(object, "size", point.size) &&
            readField(object, "angle", point.angle) && readField(object, "response", point.response) &&
            readField(object, "octave", point.octave) && readField(object, "class_id", point.class_id),
        "keypoints holds a %s; it must hold KeyPoint objects, or be an array of %d columns",
        nb::inst_name(object).c_str(), KEYPOINT_COLUMNS);
    return point;
}

} // namespace

nb::object toPython(const std::vector<KeyPoint>& value) {
    return tupleOf(value, [&type = keypointType()](const KeyPoint& point) { return type.make(point); });
}

nb::object toPython(const std::vector<DMatch>& value) {
    return tupleOf(value, [&type = matchType()](const DMatch& match) { return type.make(match); });
}

std::vector<KeyPoint> keypointsFrom(nb::handle object) {
    std::vector<KeyPoint> points;
    if (object.is_none())
        return points;
    // Programs filter keypoints by indexing a NumPy array of the objects.
    if (isSequence(object) || textOf(nb::getattr(object, "dtype", nb::none())) == "object") {
        for (const nb::handle item : object)
            points.push_back(keypointFrom(item));
        return points;
    }
    const Mat_<float> rows = hostCopyOf(object, "keypoints");
    GPUFEAT_REQUIRE(rows.empty() || rows.cols == KEYPOINT_COLUMNS,
                    "keypoints has %d columns; it must have x, y, size, angle, response and octave",
                    rows.cols);
    for (int i = 0; i < rows.rows; ++i)
        points.emplace_back(rows(i, KEYPOINT_X), rows(i, KEYPOINT_Y), rows(i, KEYPOINT_SIZE),
                            rows(i, KEYPOINT_ANGLE), rows(i, KEYPOINT_RESPONSE),
                            cvRound(rows(i, KEYPOINT_OCTAVE)));
    return points;
}

Mat rowsOf(const std::vector<KeyPoint>& keypoints) {
    Mat rows(static_cast<int>(keypoints.size()), KEYPOINT_COLUMNS, CV_32F);
    auto* row = reinterpret_cast<Vec<float, KEYPOINT_COLUMNS>*>(rows.data);
    for (const KeyPoint& point : keypoints)
        *row++ = {point.pt.x,  point.pt.y,     point.size,
                  point.angle, point.response, static_cast<float>(point.octave)};
    return rows;
}

Mat rowsOf(const std::vector<TemplateMatch>& matches, int columns) {
    Mat rows(static_cast<int>(matches.size()), columns, CV_32F);
    for (int i = 0; i < rows.rows; ++i) {
        const TemplateMatch& match = matches[i];
        const Vec<float, MODEL_MATCH_COLUMNS> all(match.center.x, match.center.y, match.angle, match.scale,
                                                  match.score, static_cast<float>(match.model),
                                                  match.origin.x, match.origin.y);
        std::copy_n(all.val, columns, rows.ptr<float>(i));
    }
    return rows;
}

MatchTable tableOf(const std::vector<DMatch>& matches) {
    const int count = static_cast<int>(matches.size());
    MatchTable table{Mat(count, 3, CV_32S), Mat(count, 1, CV_32F), {}};
    for (int i = 0; i < count; ++i) {
        *table.indices.ptr<Vec3i>(i) = {matches[i].queryIdx, matches[i].trainIdx, matches[i].imgIdx};
        table.distances.at<float>(i) = matches[i].distance;
    }
    return table;
}

MatchTable tableOf(const std::vector<std::vector<DMatch>>& matches) {
    std::vector<DMatch> joined;
    for (const std::vector<DMatch>& ofQuery : matches)
        joined.insert(joined.end(), ofQuery.begin(), ofQuery.end());
    return tableOf(joined);
}

MatchTable neighbourTableOf(const std::vector<std::vector<DMatch>>& neighbours, int k) {
    const Size size(k, static_cast<int>(neighbours.size()));
    MatchTable table{Mat(size, CV_32S, -1), Mat(size, CV_32F, FLT_MAX), Mat(size, CV_32S, -1)};
    for (int query = 0; query < size.height; ++query) {
        int rank = 0;
        for (const DMatch& match : neighbours[query]) {
            table.indices.at<int>(query, rank) = match.trainIdx;
            table.distances.at<float>(query, rank) = match.distance;
            table.images.at<int>(query, rank++) = match.imgIdx;
        }
    }
    return table;
}

} // namespace cv::gpufeat::python
