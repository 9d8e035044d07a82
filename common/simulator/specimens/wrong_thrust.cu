// Raw pointers to the device's memory, which Thrust takes for the host's, and an overrun. A
// comment names the specimen whose report must name that line.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include "specimen.cuh"

void raw_reduce(Data d) {
  printf("%d\n", thrust::reduce(d.values, d.values + count));  // raw_reduce
}

void raw_output(Data d) {
  const std::vector<int> values(count);
  const auto next = [](int value) { return value + 1; };
  thrust::transform(values.begin(), values.end(), d.out, next);  // raw_output
}

void short_output(Data d) {
  thrust::inclusive_scan(thrust::device, d.values, d.values + count, d.out + 1);  // short_output
}

int main(int argc, char** argv) {
  return run_specimen(argc, argv,
                      {
                          HOST(raw_reduce, "give thrust::device as the first argument"),
                          HOST(raw_output, "give thrust::device as the first argument"),
                          HOST(short_output, "Thrust uses memory out of bounds"),
                      });
}
