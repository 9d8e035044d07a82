#pragma once

#include "details/combining.h"

namespace cooperative_groups {

template <class T, class Combine>
SIMULATOR_INLINE T reduce(const coalesced_group& group, T value, Combine combine) {
  return group.shfl(details::combine_up_to_me(group, value, combine), group.size() - 1);
}

template <unsigned width, class T, class Combine>
SIMULATOR_INLINE T reduce(const details::WideTile<width>& tile, T value, Combine combine) {
  return tile.across_warps(reduce(coalesced_group(~0U), value, combine), combine);
}

}  // namespace cooperative_groups
