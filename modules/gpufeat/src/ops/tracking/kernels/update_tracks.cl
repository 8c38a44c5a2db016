// The tracker's lists from one frame to the next.

#include "ops/tracking/kernels/tracks.h"
#include "primitives/group/kernels/scan.cl"

DEVICE GLOBAL TrackRow* rowsAfter(GLOBAL const TrackHeader* header) { return (GLOBAL TrackRow*)(header + 1); }

/// One group lists a camera's tracks that were found again where its mask allows them.
KERNEL(listSurvivors, TRACK_THREADS)(GLOBAL const float2* found, GLOBAL const uchar* mask, Rows maskRows,
                                     int camera, GLOBAL uchar* survivors, TrackParams p) {
    SHARED int scratch[TRACK_THREADS];
    SHARED int inStep;
    camera += groupX();
    GLOBAL ListSummary* list = (GLOBAL ListSummary*)(survivors + camera * p.survivorStride);
    int count = 0;
    for (int first = 0; first < p.earlierCapacity; first += TRACK_THREADS) {
        const int row = first + threadIndex();
        const float2 point = found[(Offset)camera * p.earlierCapacity + min(row, p.earlierCapacity - 1)];
        bool survives = row < p.earlierCapacity && point.x == point.x;
        if (survives && maskRows.step > 0)
            survives =
                mask[maskRows.offset + convert_int_rte(point.y) * maskRows.step + convert_int_rte(point.x)] !=
                0;
        const int place = count + groupExclusiveSumAndTotal(survives, TRACK_THREADS, scratch, &inStep);
        count += inStep;
        if (survives) {
            const MatchRow match = {row, row, 0, 0.0f};
            ((GLOBAL MatchRow*)(list + 1))[place] = match;
        }
    }
    if (threadIndex() == 0) {
        const ListSummary summary = {count, STATUS_COMPLETE, count, p.earlierCapacity};
        *list = summary;
    }
}

/// Starts the new frame's rows with the inliers, or with all survivors if no model was found.
KERNEL(keepTracks, TRACK_THREADS)(GLOBAL const uchar* earlier, GLOBAL const float2* found,
                                  GLOBAL const uchar* survivors, GLOBAL const uchar* inliers,
                                  GLOBAL uchar* later, TrackParams p) {
    const int row = groupX() * TRACK_THREADS + threadIndex();
    TrackHeader header = {{0, STATUS_COMPLETE, 0, 0}, {0}, 0, 0, 0, 0};
    TrackRow track = {{NAN, NAN}, {NAN, NAN}, {NAN, NAN}, 0, 0};
    if (p.earlierCapacity > 0) {
        GLOBAL const TrackHeader* before = (GLOBAL const TrackHeader*)(earlier + groupY() * p.earlierStride);
        GLOBAL const ListSummary* list = (GLOBAL const ListSummary*)(survivors + groupY() * p.survivorStride);
        GLOBAL const MatchRow* kept = (GLOBAL const MatchRow*)(list + 1);
        if (p.inlierStride > 0) {
            GLOBAL const ListSummary* fitting =
                (GLOBAL const ListSummary*)(inliers + groupY() * p.inlierStride);
            GLOBAL const Verdict* verdict = (GLOBAL const Verdict*)(fitting + 1);
            header.motion = *verdict;
            kept = fitting->count > 0 ? (GLOBAL const MatchRow*)(verdict + 1) : kept;
            list = fitting->count > 0 ? fitting : list;
        }
        header.firstNew = min(list->count, p.laterCapacity);
        header.nextId = before->nextId;
        if (row < header.firstNew) {
            const TrackRow old = rowsAfter(before)[kept[row].query];
            const float2 point = found[(Offset)groupY() * p.earlierCapacity + kept[row].query];
            const TrackRow moved = {{point.x, point.y},
                                    {old.point[0], old.point[1]},
                                    {NAN, NAN},
                                    old.id,
                                    min(old.age, 0x7FFFFFFE) + 1};
            track = moved;
        }
    }
    GLOBAL TrackHeader* own = (GLOBAL TrackHeader*)(later + groupY() * p.laterStride);
    if (row == 0)
        *own = header;
    if (row < p.laterCapacity)
        rowsAfter(own)[row] = track;
}

/// One group fills a camera's free rows with its strongest new corners.
KERNEL(startTracks, TRACK_THREADS)(GLOBAL const uchar* corners, FeatureLayout layout, GLOBAL uchar* later,
                                   TrackParams p) {
    GLOBAL TrackHeader* header = (GLOBAL TrackHeader*)(later + groupX() * p.laterStride);
    corners += layout.firstImage + groupX() * layout.imageStride;
    const int added = min(((GLOBAL const ListSummary*)corners)->count, p.laterCapacity - header->firstNew);
    const uint firstId = header->nextId;
    for (int i = threadIndex(); i < added; i += TRACK_THREADS) {
        GLOBAL const KeypointRow* corner = (GLOBAL const KeypointRow*)(corners + layout.keypoints) + i;
        GLOBAL TrackRow* track = rowsAfter(header) + header->firstNew + i;
        track->point[0] = corner->x;
        track->point[1] = corner->y;
        track->id = (int)((firstId + i) & 0x7FFFFFFF);
    }
    syncGroupGlobally();
    if (threadIndex() == 0) {
        header->count = header->firstNew + added;
        header->nextId = (int)((firstId + added) & 0x7FFFFFFF);
    }
}
