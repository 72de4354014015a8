// Usage: gpuprim_nvrtc_compile FILE [OPTION...]. Compiles a file with NVRTC, which needs no GPU.
#include <nvrtc.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

int main(int argc, char** argv) {
  std::ostringstream source;
  if (argc < 2 || !(source << std::ifstream(argv[1]).rdbuf())) {
    std::cerr << "name a file that can be read\n";
    return 2;
  }
  nvrtcProgram program = nullptr;
  if (nvrtcCreateProgram(&program, source.str().c_str(), argv[1], 0, nullptr, nullptr) != NVRTC_SUCCESS) return 2;
  const nvrtcResult result = nvrtcCompileProgram(program, argc - 2, argv + 2);
  std::size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(program, log.data());
  nvrtcDestroyProgram(&program);
  std::cerr << log.data();
  const bool warned = size > 1;
  return result == NVRTC_SUCCESS && !warned ? 0 : 1;
}
