// For probes of the host's calls. Each line is a call, its result, and the last error after it.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <initializer_list>
#include <vector>

inline void show_call(const char* label, long long result) {
  printf("%s: %lld, then %d\n", label, result, cudaGetLastError());
  fflush(stdout);
}
#define SHOW(...) show_call(#__VA_ARGS__, (long long)(__VA_ARGS__))

template <class T>
T* uploaded(const std::vector<T>& values) {
  T* memory = nullptr;
  cudaMalloc(&memory, values.size() * sizeof(T));
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

template <class T>
std::vector<T> downloaded(const T* memory, size_t count) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}

template <class T>
void show_values(const char* label, const std::vector<T>& values) {
  printf("%s:", label);
  for (const T& value : values) printf(" %.10g", double(value));
  printf("\n");
  fflush(stdout);
}

// Each part has a process of its own, since some errors last as long as the process does.
inline int run_apart(std::initializer_list<void (*)()> parts) {
  for (auto part : parts) {
    if (fork() == 0) {
      part();
      fflush(stdout);
      _exit(0);
    }
    int status = 0;
    wait(&status);
    if (status != 0) printf("the part above ended early: %d\n", status);
    fflush(stdout);
  }
  return 0;
}
