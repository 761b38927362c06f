#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include <gtest/gtest.h>

namespace pwc::source {

// A test with this fixture has a folder of its own on the disk.
class FolderTest : public testing::Test {
 protected:
  FolderTest() {
    std::string name = std::filesystem::temp_directory_path() / "pwc-test-XXXXXX";
    folder = std::filesystem::canonical(mkdtemp(name.data()));

    // A hook that runs the tests would otherwise point git at the checkout.
    for (const char* variable : {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}) {
      unsetenv(variable);
    }
    setenv("GIT_CEILING_DIRECTORIES", folder.parent_path().c_str(), 1);
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
  }

  void TearDown() override { std::filesystem::remove_all(folder); }

  void write(const std::string& path, const std::string& bytes) const {
    std::filesystem::create_directories((folder / path).parent_path());
    std::ofstream(folder / path, std::ios::binary) << bytes;
  }

  void run(const std::string& script) const {
    setenv("TEST_FOLDER", folder.c_str(), 1);
    const std::string command = "set -e; cd \"$TEST_FOLDER\"; " + script;

    ASSERT_EQ(std::system(command.c_str()), 0) << script;
  }

  std::filesystem::path folder;
};

}  // namespace pwc::source
