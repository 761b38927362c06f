#include "runtime/console/http/connections.h"

#include <array>

#include <gtest/gtest.h>
#include <sys/socket.h>

#include "runtime/support/descriptor.h"

namespace pwc::console::http {
namespace {

struct SocketPair {
  explicit SocketPair(Connections& connections) {
    std::array<int, 2> ends{};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());

    server = support::Descriptor(ends[0]);
    client = support::Descriptor(ends[1]);
    connections.add(server.number());
  }

  bool is_cut() const {
    char byte = 0;
    return ::read(client.number(), &byte, 1) == 0;
  }

  support::Descriptor server;
  support::Descriptor client;
};

TEST(Connections, TheSlowestReaderIsCutWhenAnswersTakeTooMuchMemory) {
  constexpr std::size_t half = Connections::max_bytes / 2;
  Connections connections(std::chrono::hours(1));
  const SocketPair idle(connections), download(connections), slow(connections), late(connections);

  connections.await_download(download.server.number());
  connections.await_transfer(slow.server.number(), half);
  connections.advance(download.server.number(), half);
  EXPECT_FALSE(slow.is_cut());

  connections.await_transfer(late.server.number(), 1);
  EXPECT_TRUE(slow.is_cut());
  EXPECT_FALSE(idle.is_cut() || download.is_cut() || late.is_cut());
}

TEST(Connections, OnlySmallRequestsGoToWorkBesideLargeOnes) {
  Connections connections(std::chrono::hours(1));
  const SocketPair first(connections), second(connections);

  EXPECT_TRUE(connections.try_to_hold(first.server.number(), Connections::max_bytes / 2));
  EXPECT_FALSE(connections.try_to_hold(second.server.number(), 1'000'000));
  EXPECT_TRUE(connections.try_to_hold(second.server.number(), 100));
}

}  // namespace
}  // namespace pwc::console::http
