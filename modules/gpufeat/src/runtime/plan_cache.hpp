#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <typeindex>
#include <vector>

namespace cv::gpufeat::impl {

class Device;

/// The plans that were used last. A Plan is built from (Device&, Plan::Key) and keeps that as `key`.
class PlanCache {
public:
    template <class Plan>
    std::shared_ptr<const Plan> get(Device& device, const typename Plan::Key& key) {
        {
            const std::lock_guard lock(mutex_);
            const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
                return entry.type == typeid(Plan) && static_cast<const Plan*>(entry.plan.get())->key == key;
            });
            if (found != entries_.end()) {
                std::rotate(entries_.begin(), found, found + 1);
                return std::static_pointer_cast<const Plan>(entries_.front().plan);
            }
        }
        // Unlocked, because one plan may ask for another.
        auto plan = std::make_shared<const Plan>(device, key);
        const std::lock_guard lock(mutex_);
        if (entries_.size() == maxPlans)
            entries_.pop_back();
        entries_.insert(entries_.begin(), {typeid(Plan), plan});
        return plan;
    }

    void clear() {
        const std::lock_guard lock(mutex_);
        entries_.clear();
    }

private:
    struct Entry {
        std::type_index type;
        std::shared_ptr<const void> plan;
    };
    static constexpr size_t maxPlans = 128;

    std::mutex mutex_;
    std::vector<Entry> entries_; // most recent first
};

} // namespace cv::gpufeat::impl
