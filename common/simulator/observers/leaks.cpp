#include "leaks.h"

#include <map>

#include "../runtime/faults.h"
#include "../runtime/regions.h"
#include "../runtime/words.h"

namespace simulator::leaks {

// What is left at the end does no harm on a card either. A loop that leaks would fill it in a
// longer run, and so gets a warning.
void program_ended() {
  constexpr size_t many = 16;
  constexpr size_t much = 16 << 20;
  struct Left {
    size_t count = 0;
    size_t bytes = 0;
  };
  std::map<Code, Left> by_call;
  for (const Region* region : allocations()) {
    ++by_call[region->made_at].count;
    by_call[region->made_at].bytes += region->bytes;
  }
  for (const auto& [code, left] : by_call) {
    if (left.count < many || left.bytes < much) continue;
    warn_once(code, text(left.count, " allocations from this line, ", left.bytes >> 20,
                         " MiB in all, were never freed. Free each, or allocate once"));
  }
}

}  // namespace simulator::leaks
