// What nvcc declares and clang does not. Only clang-tidy reads this file.
// NOLINTBEGIN(bugprone-reserved-identifier)
template <class T>
__device__ T __ldca(const T* address);
template <class T>
__device__ T __ldlu(const T* address);
template <class T>
__device__ void __stcg(T* address, T value);
template <class T>
__device__ void __stcs(T* address, T value);
template <class T>
__device__ void __stwb(T* address, T value);
// NOLINTEND(bugprone-reserved-identifier)
