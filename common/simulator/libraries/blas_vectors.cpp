// cuBLAS's routines for vectors. Each does nothing for an n of 0 or less.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "blas_call.h"

namespace simulator::blas {
namespace {

double reduced(Reduction kind, std::vector<double> x) {
  if (x.empty()) return 0;
  for (double& value : x) value = std::abs(value);
  switch (kind) {  // a place counts from 1
    case Reduction::largest: return double(std::max_element(x.begin(), x.end()) - x.begin() + 1);
    case Reduction::smallest: return double(std::min_element(x.begin(), x.end()) - x.begin() + 1);
    case Reduction::absolute_sum: return std::accumulate(x.begin(), x.end(), 0.0);
    default: return double(std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0L)));
  }
}

Operand vector(const char* name, Array array, int n) {
  return BlasCall::vector(name, array, std::max(n, 0));
}

}  // namespace

Status reduce(Call from, Reduction kind, int n, Array x, void* result) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    const Numbers values = call.load(vector("x", x, x.step > 0 ? n : 0));
    const bool is_place = kind == Reduction::largest || kind == Reduction::smallest;
    call.store_result(result, is_place ? CUDA_R_32I : x.type, reduced(kind, values.all));
  });
}

Status dot(Call from, int n, Array x, Array y, void* result) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    const std::vector<double> xs = call.load(vector("x", x, n)).all;
    const std::vector<double> ys = call.load(vector("y", y, n)).all;
    call.store_result(result, x.type, std::inner_product(xs.begin(), xs.end(), ys.begin(), 0.0));
  });
}

Status axpy(Call from, int n, const void* alpha, Array x, Array y) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    const double factor = call.load_factor("alpha", alpha, x.type);
    if (factor == 0) return;
    const Numbers xs = call.load(vector("x", x, n));
    Numbers ys = call.load(vector("y", y, n));
    for (int i = 0; i < n; ++i) ys.all[i] = std::fma(factor, xs.all[i], ys.all[i]);
    call.store(vector("y", y, n), ys);
  });
}

Status scal(Call from, int n, const void* alpha, Array x) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    if (x.step <= 0) return;
    const double factor = call.load_factor("alpha", alpha, x.type);
    Numbers xs = call.load(vector("x", x, n));
    for (double& value : xs.all) value *= factor;
    call.store(vector("x", x, n), xs);
  });
}

Status copy(Call from, int n, Array x, Array y) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] { call.store(vector("y", y, n), call.load(vector("x", x, n))); });
}

Status swap(Call from, int n, Array x, Array y) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    const Numbers xs = call.load(vector("x", x, n));
    call.store(vector("x", x, n), call.load(vector("y", y, n)));
    call.store(vector("y", y, n), xs);
  });
}

Status rot(Call from, int n, Array x, Array y, const void* cosine, const void* sine) {
  BlasCall call(from, SIMULATOR_CALLER);
  return call.run([&] {
    const double c = call.load_factor("c", cosine, x.type);
    const double s = call.load_factor("s", sine, x.type);
    Numbers xs = call.load(vector("x", x, n));
    Numbers ys = call.load(vector("y", y, n));
    for (int i = 0; i < n; ++i) {
      const double old_x = xs.all[i];
      xs.all[i] = c * old_x + s * ys.all[i];
      ys.all[i] = c * ys.all[i] - s * old_x;
    }
    call.store(vector("x", x, n), xs);
    call.store(vector("y", y, n), ys);
  });
}

}  // namespace simulator::blas
