// A server opens one SQLite store from several threads.

#include <cstdlib>
#include <filesystem>
#include <future>

#include <gmock/gmock.h>

#include "runtime/store/address.h"

namespace pwc::store {
namespace {

TEST(Threads, AWriterWaitsForAReaderThatMayNotWriteTheIndex) {
  namespace fs = std::filesystem;

  std::string name = fs::temp_directory_path() / "pwc-threads-XXXXXX";
  const fs::path folder = ::mkdtemp(name.data());

  // The copy has a log and its index, which no connection of this process has open.
  {
    const auto original = open({.file = folder / "original.db"});
    for (const std::string ending : {"", "-wal", "-shm"}) {
      fs::copy_file(folder / ("original.db" + ending), folder / ("copy.db" + ending));
    }
  }

  const Address address{.file = folder / "copy.db"};
  std::unique_ptr<Store> reader = open(address, Purpose::Inspect);

  std::future<void> written = std::async(std::launch::async, [&] {
    const auto writer = open(address);
    Transaction transaction(*writer);
    writer->keep_plan("a plan");
    transaction.commit();
  });
  written.wait_for(std::chrono::milliseconds(200));
  reader.reset();

  EXPECT_NO_THROW(written.get());
  EXPECT_TRUE(open(address, Purpose::Inspect)->find_plan("a plan"));
  fs::remove_all(folder);
}

}  // namespace
}  // namespace pwc::store
