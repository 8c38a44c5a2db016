#include "ops/templates/derived_buffers.hpp"

namespace cv::gpufeat::impl {

DeviceBytes DerivedBuffers::get(DerivedBuffers* kept, Job& job, const DerivedKey& key, size_t bytes,
                                const Fill& fill) {
    if (!kept) {
        const DeviceBytes scratch = job.scratch(bytes);
        fill(scratch);
        return scratch;
    }
    constexpr size_t maxEntries = 8;
    const std::lock_guard lock(kept->mutex_);
    std::vector<Entry>& entries = kept->entries_;
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const Entry& entry) {
        return entry.device.get() == &job.device() && entry.key.kind == key.kind &&
               entry.key.details == key.details;
    });
    if (found != entries.end()) {
        if (!found->filled->reached())
            found->filled->holdBack(job.target().queue);
        std::rotate(entries.begin(), found, found + 1);
        job.hold(entries.front().buffer.owner);
        return DeviceBytes(entries.front().buffer.handle());
    }
    Buffer buffer = job.device().allocate(Memory::device, bytes);
    job.hold(buffer.owner);
    const DeviceBytes filled(buffer.handle());
    fill(filled);
    entries.insert(entries.begin(), {job.device().shared_from_this(), key, buffer, job.mark()});
    if (entries.size() > maxEntries)
        entries.pop_back();
    return filled;
}

} // namespace cv::gpufeat::impl
