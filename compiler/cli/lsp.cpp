#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "compiler/cli/commands.h"
#include "compiler/lsp/server.h"
#include "runtime/support/descriptor.h"
#include "runtime/support/files.h"

namespace pwc::cli {
namespace {

std::string read_from_editor() {
  std::array<char, 65'536> bytes{};

  for (;;) {
    const ssize_t size = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (size >= 0 || errno != EINTR) {
      return {bytes.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
    }
  }
}

}  // namespace

Exit language_server(const Options& options) {
  // Only the server's messages may reach the editor, so all other output goes to standard error.
  terminal::fill_standard_streams();
  const support::Descriptor editor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  ::dup2(STDERR_FILENO, STDOUT_FILENO);

  // An editor that has gone is noticed at the end of the input.
  std::signal(SIGPIPE, SIG_IGN);

  // A folder of unsaved files may not exist yet, and then nothing can be read from it either.
  const auto enter_folder = [](const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::current_path(folder, ignored);
  };

  const bool was_shut_down = lsp::serve(
      {.read = read_from_editor,
       .write = [&](std::string_view bytes) { support::write_all(editor.number(), bytes); },
       .enter_folder = enter_folder,
       .compiler = options.compiler});
  return was_shut_down ? Exit::Fine : Exit::BadInput;
}

}  // namespace pwc::cli
