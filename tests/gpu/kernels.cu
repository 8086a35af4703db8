// Kernels with planted faults, for server.py.
#include <cuda_runtime.h>

namespace demo {

__global__ void scaleKernel(float* values) { values[threadIdx.x] *= 1.0001f; }

// Writes wherever `row` says, so that a graph can be captured with a good row and replayed with a bad one.
template <typename T>
__global__ void scatterRowKernel(T* values, const long long* row) {
  values[*row * blockDim.x + threadIdx.x] = T(1);
}

__device__ unsigned long long nanoseconds() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// No spin lasts more than 90 seconds, whatever becomes of the host.
__device__ void spinWhile(const volatile int* held) {
  const unsigned long long deadline = nanoseconds() + 90ull * 1000 * 1000 * 1000;
  while (*held && nanoseconds() < deadline) __nanosleep(2000);
}

__global__ void routeTokensKernel(const volatile int* flags) { spinWhile(flags); }
__global__ void allToAllCombineKernel(const volatile int* flags) { spinWhile(flags + 1); }

}  // namespace demo

extern "C" void scale(cudaStream_t stream, float* values) { demo::scaleKernel<<<1, 128, 0, stream>>>(values); }

extern "C" void scatter(cudaStream_t stream, float* values, const long long* row) {
  demo::scatterRowKernel<<<1, 128, 0, stream>>>(values, row);
}

extern "C" void exchange(cudaStream_t stream, const int* flags) {
  demo::routeTokensKernel<<<4, 32, 0, stream>>>(flags);
  demo::allToAllCombineKernel<<<4, 32, 0, stream>>>(flags);
}
