#include <csignal>
#include <cstdlib>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/console/access/sign_in_code.h"
#include "runtime/console/all_routes.h"
#include "runtime/console/console.h"
#include "runtime/console/settings.h"
#include "runtime/plan/codec/plan_cache.h"
#include "runtime/support/prose.h"
#include "runtime/terminal/output.h"
#include "runtime/terminal/program.h"

namespace pwc::console {
namespace {

namespace fs = std::filesystem;

// A store has a plan for each project, and a few earlier ones that are still in use.
constexpr std::size_t max_kept_plans = 8;

// The file is its user's and not the store's, since others may be allowed to read a store.
fs::path usual_token_file() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return fs::path(value != nullptr && *value == '/' ? value : "");
  };

  fs::path folder = folder_in("XDG_STATE_HOME");
  if (folder.empty() && folder_in("HOME").empty()) {
    throw terminal::Failure("HOME is not set, so name a file for the tokens with --token-file");
  }
  folder = (folder.empty() ? folder_in("HOME") / ".local/state" : folder) / "pwc";

  std::error_code shown_by_making_the_file;
  fs::create_directories(folder, shown_by_making_the_file);
  return folder / "console-tokens";
}

// A file that is named may be shared on purpose, as a mounted secret is.
fs::path settled_token_file(const fs::path& named) {
  fs::path path = named.empty() ? usual_token_file() : named;
  access::make_token_file(path);

  struct stat status {};

  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return path;
  }

  if (named.empty() && (status.st_uid != ::geteuid() || (status.st_mode & 077) != 0)) {
    throw terminal::Failure(fmt::format(
        "{}: the file is not yours alone, so others may know its tokens\nhelp: delete it to get a "
        "new one",
        path.string()));
  }
  if ((status.st_mode & 006) != 0) {
    terminal::print_message(fmt::format(
        "warning: {} is open to every user of this host, and so is the console\nhelp: `chmod o= "
        "FILE` keeps them out",
        path.string()));
  }
  return path;
}

void list_routes() {
  const api::Router router = make_router(nullptr);

  for (const api::Route& route : router.routes()) {
    fmt::print("{}\t{}{}\t{}\t{}\n", route.method, route.root, route.path,
               route.role == access::Role::Nobody ? "anybody" : access::name_of(route.role),
               fmt::join(route.parameters.all, ","));
  }
}

// The usual limit is too near the most connections, each of which may have a log open.
void allow_many_files() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &limit);
  }
}

// Only a terminal gets the link, since whatever goes elsewhere may end up in a log.
void announce(const http::Origin& origin, const Settings& settings, const fs::path& token_file,
              access::SignInCode& code) {
  fmt::print("{}\ntoken file: {}\n", origin.text(), support::printable(token_file.string()));

  if (::isatty(STDOUT_FILENO) != 0) {
    const std::vector<http::Origin>& others = settings.gate.public_origins;
    fmt::print("sign in, once and within {} minutes: {}/#code={}\n",
               access::SignInCode::lifetime.count(),
               (others.empty() ? origin : others.front()).text(), code.issue());
  }
  terminal::flush_data();

  if (!store::exists(settings.context.store)) {
    terminal::print_message(fmt::format(
        "warning: there is no job store at {} yet\nhelp: `pwc-run run` makes one, and --store "
        "names another",
        settings.context.store.file.string()));
  }
}

void serve(Settings settings) {
  const fs::path token_file = settled_token_file(settings.token_file);
  access::TokenFile tokens(token_file, settings.is_exposed ? access::least_exposed_length : 1,
                           terminal::print_message);
  access::SignInCode code;
  const api::Router router = make_router([&](const std::string& given) {
    return code.redeem(given) ? std::optional(tokens.first_token()) : std::nullopt;
  });

  // The server's threads inherit the mask, so these signals come to this one.
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  ::pthread_sigmask(SIG_BLOCK, &stops, nullptr);

  allow_many_files();
  plan::keep_decoded_plans(max_kept_plans);
  settings.server.headers = security_headers();

  const access::Gate gate(settings.gate, tokens);
  Console console(settings.context, gate, router);
  const http::Server server(settings.server, console);
  announce(server.origin(), settings, token_file, code);

  // A second signal does not wait for the requests that are at work.
  int signal = 0;
  ::sigwait(&stops, &signal);
  ::pthread_sigmask(SIG_UNBLOCK, &stops, nullptr);
}

}  // namespace
}  // namespace pwc::console

int main(int argc, char** argv) {
  pwc::terminal::fill_standard_streams();

  // A client that has gone, and a limit on the size of files, are then errors of the write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  return pwc::terminal::exit_status_of("pwc-console", [&] {
    std::optional<pwc::console::Settings> settings = pwc::console::read_settings(argc, argv);
    if (settings && settings->only_lists_routes) {
      pwc::console::list_routes();
    } else if (settings) {
      pwc::console::serve(std::move(*settings));
    }
    return 0;
  });
}
