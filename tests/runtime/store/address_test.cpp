#include "runtime/store/address.h"

#include <cstdlib>

#include <gmock/gmock.h>

namespace pwc::store {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

Server server_at(std::string_view text) {
  return parse_address(text).server.value_or(Server());
}

TEST(Address, IsAPathUnlessItNamesAServer) {
  EXPECT_EQ(parse_address("jobs/a:b.db").file, "jobs/a:b.db");
  EXPECT_FALSE(parse_address("jobs/a:b.db").server);
}

TEST(Address, HasEachPartOfAServer) {
  const Server server =
      server_at("mysql://an%40na@db.example:3307/j%20obs?lease=5&socket=/run/a%26b&ssl-ca=ca.pem");

  EXPECT_EQ(server.user, "an@na");
  EXPECT_EQ(server.host, "db.example");
  EXPECT_EQ(server.port, 3307U);
  EXPECT_EQ(server.database, "j obs");
  EXPECT_EQ(server.lease, std::chrono::seconds(5));
  EXPECT_EQ(server.socket, "/run/a&b");
  EXPECT_EQ(server.ssl_ca, "ca.pem");

  EXPECT_EQ(server_at("mysql://[::1]:3307/jobs").host, "::1");
  EXPECT_EQ(server_at("mysql://[::1]:3307/jobs").name(), "mysql://[::1]:3307/jobs");
  EXPECT_EQ(server_at("mysql://pwc@db:1/jobs?password-file=/etc/a@b").password_file, "/etc/a@b");
}

TEST(Address, MovesThePasswordOutOfTheEnvironment) {
  ::setenv("PWC_MYSQL_PASSWORD", "hunter2", 1);

  EXPECT_EQ(server_at("mysql://pwc@db/jobs").password, "hunter2");
  EXPECT_EQ(std::getenv("PWC_MYSQL_PASSWORD"), nullptr);
}

TEST(Address, RefusesAPasswordWithoutShowingIt) {
  for (const char* text : {"mysql://pwc:hunter2@db/jobs", "mysql://pwc:hunter2/?#@x@db/jobs",
                           "mysql://a@b:hunter2@db/jobs", "mysql://db/jobs?password=hunter2"}) {
    EXPECT_THAT([&] { parse_address(text); },
                ThrowsMessage<StoreError>(
                    AllOf(HasSubstr("PWC_MYSQL_PASSWORD"), Not(HasSubstr("hunter2")))))
        << text;
  }
}

TEST(Address, RefusesWhatItCannotRead) {
  for (const char* text :
       {"", "postgres://db/jobs", "mysql://db", "mysql://db:port/jobs", "mysql://db:70000/jobs",
        "mysql://db/jobs?lease=0", "mysql://db/jobs?pool=5", "mysql://db/jobs%2"}) {
    EXPECT_THROW(parse_address(text), StoreError) << text;
  }
}

}  // namespace
}  // namespace pwc::store
