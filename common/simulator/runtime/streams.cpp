#include "streams.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "controls.h"
#include "cuda_runtime.h"
#include "faults.h"
#include "printing.h"

namespace simulator {

// A point that comes after some operations: for each stream, the latest of them.
struct Moment {
  std::vector<uint32_t> after;
  PerCard ms{};

  uint32_t in(size_t stream) const { return stream < after.size() ? after[stream] : 0; }
  void join(const Moment& other) {
    after.resize(std::max(after.size(), other.after.size()));
    for (size_t s = 0; s < other.after.size(); ++s) after[s] = std::max(after[s], other.after[s]);
    for (size_t card = 0; card < ms.size(); ++card) ms[card] = std::max(ms[card], other.ms[card]);
  }
};

}  // namespace simulator

struct CUstream_st {
  int number = 0;
  bool blocking = true;  // it waits for the default stream, and that for it
  bool destroyed = false;
  simulator::Moment end;
  std::deque<simulator::Operation> pending;
  int queries = 0;  // in a row, that found it busy
};

struct CUevent_st {
  bool timed = true;
  bool recorded = false;
  simulator::Moment at;
  std::chrono::steady_clock::time_point on_host;
  int queries = 0;  // in a row, that found it still to come
};

namespace simulator {
namespace {

struct Device {
  std::deque<CUstream_st> streams{1};
  std::set<cudaEvent_t> events;
  Moment host;
  std::map<pid_t, Moment> host_functions;  // where they ran, by the thread that queued them
  PerCard engines_free[3] = {};
  uint32_t next_block = 1;
  bool timing = false;
  std::optional<Unordered> with_host;
};

Device& device() {
  static auto& all = lasting<Device>();
  return all;
}

CUstream_st& stream_of(cudaStream_t stream) { return stream ? *stream : device().streams[0]; }

// A host function may start or wake another thread, which is then after the stream's work too.
void hear_of_host_functions() {
  Device& all = device();
  std::erase_if(all.host_functions, [&](const auto& queued) {
    if (queued.first == gettid()) return false;
    all.host.join(queued.second);
    all.with_host.reset();
    return true;
  });
}

// What the next thing in this stream comes after.
Moment& catch_up(cudaStream_t handle) {
  CUstream_st& stream = stream_of(handle);
  hear_of_host_functions();
  stream.end.join(device().host);
  for (const CUstream_st& other : device().streams) {
    if (stream.blocking && other.blocking && (stream.number == 0 || other.number == 0))
      stream.end.join(other.end);
  }
  return stream.end;
}

Unordered not_before(const Moment& moment) {
  Unordered found;
  for (const CUstream_st& stream : device().streams) {
    for (auto op = stream.pending.rbegin();
         op != stream.pending.rend() && op->first_block > moment.in(stream.number); ++op) {
      found.all.push_back(&*op);
      if (!op->spans.empty()) found.copies.push_back(&*op);
    }
  }
  std::ranges::sort(found.all, {}, &Operation::first_block);
  return found;
}

void wait_until(const Moment& moment) {
  Device& all = device();
  all.host.join(moment);
  all.with_host.reset();
  device_is_busy = false;
  bool waited = false;
  for (CUstream_st& stream : all.streams) {
    auto& pending = stream.pending;
    for (; !pending.empty() && pending[0].first_block <= all.host.in(stream.number);
         pending.pop_front())
      waited = true;
    device_is_busy |= !pending.empty();
  }
  if (waited) spend_on_host(wait_ms);
  flush_printing();
}

bool host_has_seen(const Moment& moment) {
  for (size_t stream = 0; stream < moment.after.size(); ++stream) {
    if (moment.in(stream) > device().host.in(stream)) return false;
  }
  return true;
}

// The first queries find the work unfinished, as they may on a card, so they are no wait. A later
// one succeeds, so that a loop of them ends.
cudaError_t query(const Moment& moment, int& queries) {
  constexpr int most_in_vain = 3;
  if (sticky_error() == cudaSuccess && !host_has_seen(moment) && ++queries <= most_in_vain)
    return cudaErrorNotReady;
  queries = 0;
  wait_until(moment);
  return take_kernel_error();
}

Moment end_of_everything() {
  Moment end = device().host;
  for (const CUstream_st& stream : device().streams) end.join(stream.end);
  return end;
}

// Runs `work` for a call that takes a stream, an event or both.
template <class Work>
cudaError_t with(Code caller, cudaStream_t stream, std::initializer_list<cudaEvent_t> events,
                 Work work) {
  const auto guard = lock_device();
  auto exists = [](cudaEvent_t event) { return device().events.contains(event); };
  if (!is_stream(stream) || !std::ranges::all_of(events, exists)) {
    return refuse(cudaErrorInvalidResourceHandle, caller,
                  "this stream or event was never created, or has been destroyed");
  }
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    return sticky_error();
  } else {
    return work();
  }
}

// The function comes after the stream's work. The thread that queued it does not, unless the
// function gives a signal, for which that thread is then taken to wait.
void call_in_stream(cudaStream_t stream, const std::function<void()>& function) {
  Device& all = device();
  const Moment after_stream = catch_up(stream);
  const Moment before = all.host;
  all.host_functions[gettid()].join(after_stream);
  all.host.join(after_stream);
  all.with_host.reset();
  flush_printing();
  host_has_signalled = false;
  function();
  if (!host_has_signalled) all.host = before;
  all.with_host.reset();
}

cudaError_t refuse_null_function(Code caller) {
  return refuse(cudaErrorInvalidValue, caller, "the function is a null pointer");
}

cudaError_t create_stream(cudaStream_t* stream, unsigned flags, Code caller) {
  const auto guard = lock_device();
  if (stream == nullptr) return refuse_null_result(caller);
  if (flags > cudaStreamNonBlocking) return refuse_flags(caller);
  auto& streams = device().streams;
  auto spare =
      std::ranges::find_if(streams, [](auto& s) { return s.destroyed && s.pending.empty(); });
  *stream = spare != streams.end()
                ? &*spare
                : &streams.emplace_back(CUstream_st{.number = int(streams.size())});
  (*stream)->blocking = (flags & cudaStreamNonBlocking) == 0;
  (*stream)->destroyed = false;
  return sticky_error();
}

cudaError_t create_event(cudaEvent_t* event, unsigned flags, Code caller) {
  const auto guard = lock_device();
  if (event == nullptr) return refuse_null_result(caller);
  if (flags > (cudaEventBlockingSync | cudaEventDisableTiming)) return refuse_flags(caller);
  *event = new CUevent_st{.timed = (flags & cudaEventDisableTiming) == 0};
  device().events.insert(*event);
  return sticky_error();
}

}  // namespace

bool Span::overlaps(const std::byte* first, size_t bytes) const {
  if (first >= start + extent() || first + bytes <= start) return false;
  const size_t column = first <= start ? 0 : (first - start) % pitch;
  return column < width || column + bytes > pitch;
}

const Operation* Unordered::with_block(uint32_t block) const {
  auto next = std::ranges::upper_bound(all, block, {}, &Operation::first_block);
  return next != all.begin() && block - next[-1]->first_block < next[-1]->blocks ? next[-1]
                                                                                 : nullptr;
}

bool is_stream(cudaStream_t stream) {
  return stream == nullptr || std::ranges::any_of(device().streams, [&](auto& s) {
           return &s == stream && !s.destroyed;
         });
}

Operation& enqueue(cudaStream_t handle, Operation operation, Unordered& unordered) {
  CUstream_st& stream = stream_of(handle);
  spend_on_host(call_ms);
  Moment& end = catch_up(handle);
  unordered = not_before(end);
  operation.first_block = device().next_block;
  device().next_block += operation.blocks;
  end.after.resize(std::max<size_t>(end.after.size(), stream.number + 1));
  end.after[stream.number] = operation.first_block;
  device().with_host.reset();
  device_is_busy = true;
  return stream.pending.emplace_back(std::move(operation));
}

void spend(cudaStream_t stream, Engine engine, const PerCard& ms) {
  PerCard& end = stream_of(stream).end.ms;
  PerCard& free = device().engines_free[int(engine)];
  for (size_t card = 0; card < ms.size(); ++card)
    end[card] = free[card] = std::max(end[card], free[card]) + ms[card];
}

void spend_on_host(double ms) {
  for (double& now : device().host.ms) now += ms;
}

PerCard estimated_now() { return end_of_everything().ms; }
bool wants_estimates() {
  return settings().profiling || (device().timing && !settings().keep_faults);
}

void wait_for_stream(cudaStream_t stream) { wait_until(catch_up(stream)); }
void wait_for_device() { wait_until(end_of_everything()); }

const Unordered& unordered_with_host() {
  hear_of_host_functions();
  std::optional<Unordered>& known = device().with_host;
  return known ? *known : known.emplace(not_before(device().host));
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaDeviceSynchronize() {
  return with(0, {}, {}, [] {
    wait_for_device();
    return take_kernel_error();
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_stream(stream, 0, SIMULATOR_CALLER);
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(stream, flags, SIMULATOR_CALLER);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return create_stream(stream, flags, SIMULATOR_CALLER);
}
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = -5;
  return sticky_error();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == nullptr) {
    return refuse(cudaErrorInvalidResourceHandle, SIMULATOR_CALLER,
                  "the default stream cannot be destroyed");
  }
  return with(SIMULATOR_CALLER, stream, {}, [&] { stream->destroyed = true; });
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with(SIMULATOR_CALLER, stream, {}, [&] {
    wait_for_stream(stream);
    return take_kernel_error();
  });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with(SIMULATOR_CALLER, stream, {},
              [&] { return query(catch_up(stream), stream_of(stream).queries); });
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  if (flags > 1) return refuse_flags(SIMULATOR_CALLER);
  return with(SIMULATOR_CALLER, stream, {event}, [&] { catch_up(stream).join(event->at); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (function == nullptr) return refuse_null_function(SIMULATOR_CALLER);
  return with(SIMULATOR_CALLER, stream, {},
              [&] { call_in_stream(stream, [&] { function(data); }); });
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  if (function == nullptr) return refuse_null_function(SIMULATOR_CALLER);
  if (flags != 0) return refuse_flags(SIMULATOR_CALLER);
  return with(SIMULATOR_CALLER, stream, {},
              [&] { call_in_stream(stream, [&] { function(stream, cudaSuccess, data); }); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return create_event(event, flags, SIMULATOR_CALLER);
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(event, flags, SIMULATOR_CALLER);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return with(SIMULATOR_CALLER, {}, {event}, [&] {
    device().events.erase(event);
    delete event;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return with(SIMULATOR_CALLER, stream, {event}, [&] {
    *event = {event->timed, true, catch_up(stream), std::chrono::steady_clock::now(),
              event->queries};
    device().timing |= event->timed;
  });
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return with(SIMULATOR_CALLER, {}, {event}, [&] {
    wait_until(event->at);
    return take_kernel_error();
  });
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return with(SIMULATOR_CALLER, {}, {event}, [&] { return query(event->at, event->queries); });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t stop) {
  const Code caller = SIMULATOR_CALLER;
  if (ms == nullptr) return refuse_null_result(caller);
  return with(caller, {}, {start, stop}, [&] {
    if (!start->recorded || !stop->recorded || !start->timed || !stop->timed) {
      return refuse(cudaErrorInvalidResourceHandle, caller,
                    "both events must have been recorded, and made without cudaEventDisableTiming");
    }
    if (!host_has_seen(stop->at)) {
      return refuse(
          cudaErrorNotReady, caller,
          "the second event may not have happened yet: call cudaEventSynchronize on it first");
    }
    static bool told = false;
    if (!std::exchange(told, true) && !settings().keep_faults) {
      std::fprintf(stderr, "simulator: times from CUDA events are estimates for the %s.\n",
                   card_names[chosen_card()]);
    }
    // With no work for the device between them, it is the host that is being timed.
    const std::chrono::duration<double, std::milli> on_host = stop->on_host - start->on_host;
    *ms = start->at.after == stop->at.after
              ? on_host.count()
              : stop->at.ms[chosen_card()] - start->at.ms[chosen_card()] + event_ms;
    return sticky_error();
  });
}
