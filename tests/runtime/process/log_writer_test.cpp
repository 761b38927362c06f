#include "runtime/process/log_writer.h"

#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <gmock/gmock.h>

#include "runtime/support/files.h"

namespace pwc::process {
namespace {

// A pipe that never waits stands for a disk that fills up, and has room again once it is read.
class Logs : public ::testing::Test {
 protected:
  LogWriter open_writer() {
    ::fcntl(pipe_.reader.number(), F_SETFL, O_NONBLOCK);
    ::fcntl(pipe_.writer.number(), F_SETFL, O_NONBLOCK);
    return {std::move(pipe_.writer), redactor};
  }

  std::size_t room() const { return ::fcntl(pipe_.reader.number(), F_GETPIPE_SZ); }

  std::string take_written() const { return support::read_rest(pipe_.reader.number()); }

  Redactor redactor;

 private:
  support::Pipe pipe_ = support::make_pipe();
};

TEST_F(Logs, HoldBackOnlyWhatMayBeginASecret) {
  redactor.add("KEY", "hunter2");
  LogWriter writer = open_writer();

  writer.write("key: hun");
  EXPECT_EQ(take_written(), "key: ");

  writer.write("ter2, hunt");
  EXPECT_EQ(take_written(), "$KEY, ");

  writer.finish();
  EXPECT_EQ(take_written(), "hunt");
  EXPECT_EQ(writer.loss().bytes, 0);
}

TEST_F(Logs, DropWhatDoesNotFitAndSaySoOnceThereIsRoom) {
  LogWriter writer = open_writer();

  writer.write(std::string(room() + 10, 'x'));
  writer.write("yy");
  EXPECT_EQ(take_written(), std::string(room(), 'x'));

  writer.write("later");
  writer.write(" and last");

  const LostOutput lost{12, EAGAIN};
  EXPECT_EQ(take_written(), "\n[pwc-run: " + lost.describe() + "]\nlater and last");
  EXPECT_THAT(writer.loss().describe(), ::testing::StartsWith("12 bytes of output were lost: "));
}

}  // namespace
}  // namespace pwc::process
