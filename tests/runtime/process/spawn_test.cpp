#include "runtime/process/spawn.h"

#include <csignal>
#include <cstdlib>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "runtime/process/process_table.h"
#include "runtime/process/tool_runner.h"
#include "tests/scratch_folder.h"

namespace pwc::process {
namespace {

ToolResult run_to_end(const Command& command, std::string_view input = "") {
  const CapturedStreams captured(input);

  int status = 0;
  ::waitpid(spawn(command, captured.streams()), &status, 0);
  return captured.result(command.words.front(), status);
}

std::error_code error_of(const Command& command) {
  try {
    run_to_end(command);
    return {};
  } catch (const std::system_error& error) {
    return error.code();
  }
}

TEST(Spawning, PassesWordsAndStreamsAsTheyAre) {
  const ToolResult result = run_to_end(
      {{"sh", "-c", R"(printf '[%s]' "$@"; cat >&2; exit 3)", "sh", "a b", "", "$HOME *"}}, "in");

  EXPECT_EQ(result.output, "[a b][][$HOME *]");
  EXPECT_EQ(result.errors, "in");
  EXPECT_EQ(result.exit_code, 3);
}

TEST(Spawning, HandsOnNoSecretButThoseItIsGiven) {
  ::setenv("PWC_SECRET_OTHER", "leak", 1);
  ::setenv("PWC_TEST_PLAIN", "kept", 1);

  const ToolResult result =
      run_to_end({{"sh", "-c", "echo $PWC_SECRET_OTHER,$PWC_TEST_PLAIN,$PWC_SECRET_OWN"},
                  {"PWC_SECRET_OWN=first", "PWC_SECRET_OWN=later"}});
  EXPECT_EQ(result.output, ",kept,later\n");

  ::unsetenv("PWC_SECRET_OTHER");
  ::unsetenv("PWC_TEST_PLAIN");
}

TEST(Spawning, FindsAScriptOnTheCommandsOwnPathAndInItsOwnFolder) {
  const ScratchFolder folder;
  folder.write("bin/greet", "read name < name; echo hello $name\n");
  folder.write("name", "you\n");
  permissions(folder / "bin/greet", std::filesystem::perms::owner_all);

  EXPECT_EQ(run_to_end({{"greet"}, {"PATH=bin"}, folder.path()}).output, "hello you\n");
  EXPECT_EQ(error_of({{"greet"}, {}, folder.path()}), std::errc::no_such_file_or_directory);
}

TEST(Spawning, RefusesAWordThatWouldBeCutShort) {
  EXPECT_EQ(error_of({{"echo", std::string("a\0b", 3)}}), std::errc::invalid_argument);
}

TEST(Spawning, GivesTheChildASessionOfItsOwnInWhichNoSignalIsIgnored) {
  const auto handler = std::signal(SIGTERM, SIG_IGN);
  const CapturedStreams captured("");
  const pid_t child = spawn({{"sleep", "30"}}, captured.streams());
  std::signal(SIGTERM, handler);

  const Process seen = find_process(child).value_or(Process());
  EXPECT_EQ(seen.session, child);
  EXPECT_EQ(seen.parent, ::getpid());

  int status = 0;
  ::kill(child, SIGTERM);
  ::waitpid(child, &status, 0);
  EXPECT_THAT(describe_exit(status), ::testing::StartsWith("was killed by signal 15"));
}

}  // namespace
}  // namespace pwc::process
