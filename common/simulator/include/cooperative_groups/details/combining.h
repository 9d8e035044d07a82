// What reduce.h and scan.h share. As in CUDA, cooperative_groups.h declares none of these names, so
// a program may have a `reduce` of its own.
#pragma once

#include "../../cooperative_groups.h"

namespace cooperative_groups {

#define SIMULATOR_COMBINER(name, result)            \
  template <class T>                                \
  struct name {                                     \
    T operator()(T a, T b) const { return result; } \
  };
SIMULATOR_COMBINER(plus, a + b)
SIMULATOR_COMBINER(less, b < a ? b : a)
SIMULATOR_COMBINER(greater, a < b ? b : a)
SIMULATOR_COMBINER(bit_and, (a & b))
SIMULATOR_COMBINER(bit_or, a | b)
SIMULATOR_COMBINER(bit_xor, a ^ b)

namespace details {

template <class T, class Combine>
SIMULATOR_INLINE T combine_up_to_me(const coalesced_group& group, T value, Combine combine) {
  for (unsigned reach = 1; reach < group.size(); reach *= 2) {
    T below = group.shfl_up(value, reach);
    if (group.thread_rank() >= reach) value = combine(below, value);
  }
  return value;
}

}  // namespace details
}  // namespace cooperative_groups
