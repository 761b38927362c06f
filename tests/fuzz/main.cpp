// libFuzzer's entry points. It owns the command line, so PWC_FUZZ_TARGET names the target.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "tests/fuzz/targets.h"

namespace {

pwc::fuzz::Target target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("PWC_FUZZ_TARGET");
  target = pwc::fuzz::find_target(name == nullptr ? "" : name);

  if (target == nullptr) {
    std::fputs("PWC_FUZZ_TARGET names no target; tests/fuzz/fuzz.py sets it\n", stderr);
    std::exit(2);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
