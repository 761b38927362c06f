// Real processes stand for the calls to servers that answer, and to servers that hang.

#include "runtime/process/tool_runner.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace pwc::process {
namespace {

class ToolCalls : public ::testing::Test {
 protected:
  void call(ToolRunner& tools, const std::string& server, const std::vector<std::string>& words,
            bool gives_up_with_server = true) {
    const auto on_result = [this, server](const ToolResult& result) {
      results[server].push_back(result);
    };
    tools.run({server, {words}, "", on_result, gives_up_with_server});
  }

  void await(const std::string& server, std::size_t count) {
    while (results[server].size() < count) {
      loop.wait(std::chrono::seconds(1));
    }
  }

  std::ptrdiff_t count_started(const std::string& server) {
    return std::ranges::count_if(results[server], &ToolResult::has_started);
  }

  const std::vector<std::string> hang{"sleep", "600"};
  EventLoop loop;
  std::map<std::string, std::vector<ToolResult>> results;
};

TEST_F(ToolCalls, ToServersThatHangHoldUpNoOther) {
  ToolRunner tools(loop, std::chrono::seconds(60));
  for (int index = 0; index < 300; ++index) {
    call(tools, "down" + std::to_string(index / 10), hang);
  }
  for (int index = 0; index < 10; ++index) {
    call(tools, "up", {"true"});
  }

  await("up", 10);
  EXPECT_EQ(results.size(), 1);
  EXPECT_EQ(results["up"].back().exit_code, 0);
}

TEST_F(ToolCalls, AreBoundedAndGiveWayHoweverManyServersHang) {
  ToolRunner tools(loop, std::chrono::seconds(60));
  for (int index = 0; index < 80; ++index) {
    call(tools, "down" + std::to_string(index), hang);
  }
  call(tools, "up", {"true"});
  EXPECT_EQ(tools.running(), 48);

  await("up", 1);
  EXPECT_EQ(results.size(), 1);
  EXPECT_EQ(results["up"].back().exit_code, 0);
  EXPECT_EQ(tools.running(), 48);
}

TEST_F(ToolCalls, ThatWaitForASilentServerFailWithTheFirst) {
  ToolRunner tools(loop, std::chrono::milliseconds(50));
  for (int index = 0; index < 40; ++index) {
    call(tools, "down", hang);
  }

  await("down", 40);
  EXPECT_EQ(count_started("down"), 4);
  EXPECT_EQ(results["down"].back().problem, "`sleep` did not answer in time");

  for (int index = 0; index < 10; ++index) {
    call(tools, "down", hang);
  }
  EXPECT_EQ(tools.running(), 1);
}

TEST_F(ToolCalls, ThatMustNotBeLostAreAllTried) {
  ToolRunner tools(loop, std::chrono::milliseconds(20));
  for (int index = 0; index < 8; ++index) {
    call(tools, "down", hang, /*gives_up_with_server=*/false);
  }

  await("down", 8);
  EXPECT_EQ(count_started("down"), 8);
}

}  // namespace
}  // namespace pwc::process
