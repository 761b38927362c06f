#include <gmock/gmock.h>

#include "runtime/process/keeper.h"

// A program that starts jobs is started again as their keeper.
int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == pwc::process::keeper_command) {
    pwc::process::serve_as_keeper();
    return 0;
  }

  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
