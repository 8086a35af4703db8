// Two workloads that do nothing but launch tiny kernels. Prints the median seconds of each one's step.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void addOne(float* values) { values[threadIdx.x] += 1; }

template <typename Step>
double medianSeconds(cudaStream_t stream, int count, Step step) {
  std::vector<double> times;
  for (int i = 1; i <= count; ++i) {
    const auto began = std::chrono::steady_clock::now();
    // Forty steps and a log line, as a server prints them.
    for (int j = 0; j < 40; ++j) {
      step();
      cudaStreamSynchronize(stream);
    }
    fprintf(stderr, "Decode batch, step: %d\n", i * 40);
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() / 40);
  }
  std::sort(times.begin(), times.end());
  return times[count / 2];
}

int main() {
  float* values;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  cudaMalloc(&values, 256 * sizeof(float));
  cudaStreamCreate(&stream);
  const auto launch = [&] {
    for (int i = 0; i < 200; ++i) addOne<<<1, 256, 0, stream>>>(values);
  };
  launch();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launch();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&replay, graph, 0);
  printf("%g ", medianSeconds(stream, 31, [&] { cudaGraphLaunch(replay, stream); }));
  printf("%g\n", medianSeconds(stream, 11, launch));
  return cudaGetLastError() != cudaSuccess;
}
