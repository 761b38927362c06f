#include "runtime/support/files.h"

#include <cerrno>

#include <fcntl.h>
#include <gmock/gmock.h>

#include "runtime/support/descriptor.h"
#include "tests/scratch_folder.h"

namespace pwc::support {
namespace {

TEST(WholeFiles, AreWrittenAndReadAtAnySize) {
  const ScratchFolder folder;
  const std::string bytes = std::string(200'000, '\0') + "end";
  const Descriptor file(::open((folder / "large").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  folder.write("empty");

  EXPECT_EQ(write_all(file.number(), bytes), std::error_code());
  EXPECT_EQ(read_file(folder / "large"), bytes);
  EXPECT_EQ(read_file(folder / "empty"), "");
}

TEST(WholeFiles, SayWhyTheyFail) {
  const ScratchFolder folder;
  const auto read_error = [](const std::filesystem::path& path) {
    return read_file(path) ? 0 : errno;
  };

  EXPECT_EQ(read_error(folder / "missing"), ENOENT);
  EXPECT_EQ(read_error(folder.path()), EISDIR);
  EXPECT_EQ(write_all(make_pipe().reader.number(), "x"), std::errc::bad_file_descriptor);
}

}  // namespace
}  // namespace pwc::support
