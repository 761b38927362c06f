#include "runtime/console/settings.h"

#include <cerrno>
#include <cstring>

#include <CLI/CLI.hpp>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "runtime/options/store_options.h"
#include "runtime/process/job_files.h"
#include "runtime/support/files.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"
#include "runtime/terminal/program.h"

namespace pwc::console {
namespace {

using terminal::Failure;

struct Arguments {
  options::StoreWords store;

  std::string listen = "127.0.0.1:8470";
  std::string token_file;
  std::vector<std::string> public_urls;
  int client_timeout = 30;

  std::string tls_cert;
  std::string tls_key;
  bool allows_plain_http = false;

  std::vector<std::string> proxies;
  std::string proxy_secret_file;
  std::string proxy_user_header = "X-Forwarded-User";
  std::vector<std::string> proxy_operators;

  bool only_lists_routes = false;
};

// A variable that is not set must not pass for an option that was left out.
template <class Value>
CLI::Option* add_value(CLI::App& app, const char* name, const char* type, Value& value,
                       const char* help) {
  const auto check = [](const std::string& word) { return word.empty() ? "it is empty" : ""; };
  return app.add_option(name, value, help)->type_name(type)->allow_extra_args(false)->check(check);
}

void declare_arguments(CLI::App& app, Arguments& to) {
  app.set_version_flag("--version", "pwc-console " PWC_VERSION, "Print the version and exit");
  options::add_store_options(app, to.store);

  add_value(app, "--listen", "ADDRESS:PORT", to.listen,
            "(default 127.0.0.1:8470; the port 0 takes any that is free)");
  add_value(app, "--token-file", "FILE", to.token_file,
            "Lines of TOKEN [ROLE [NAME]] (default ~/.local/state/pwc/console-tokens); it is made "
            "if it is not there");
  add_value(app, "--public-url", "URL", to.public_urls,
            "An address under which browsers reach the console; repeatable");
  add_value(app, "--client-timeout", "SECONDS", to.client_timeout,
            "For a client to send a request, or to read an answer (default 30)")
      ->check(CLI::Range(1, 3600).description(""));

  auto* cert = add_value(app, "--tls-cert", "FILE", to.tls_cert, "The certificate chain, in PEM");
  auto* key = add_value(app, "--tls-key", "FILE", to.tls_key, "Its key, in PEM");
  cert->needs(key);
  key->needs(cert);
  app.add_flag("--allow-plain-http", to.allows_plain_http,
               "Listen off loopback without TLS, where something else guards the network");

  auto* proxy = add_value(app, "--proxy", "ADDRESS", to.proxies,
                          "The IP address of a single-sign-on proxy; repeatable");
  auto* secret = add_value(app, "--proxy-secret-file", "FILE", to.proxy_secret_file,
                           "What the proxy sends as the header X-Proxy-Secret");
  proxy->needs(secret);
  secret->needs(proxy);

  add_value(app, "--proxy-user-header", "NAME", to.proxy_user_header,
            "In which the proxy names the user (default X-Forwarded-User)")
      ->needs(proxy);
  add_value(app, "--proxy-operator", "USER", to.proxy_operators,
            "A user of the proxy who is not read-only, or * for all; repeatable")
      ->needs(proxy);

  app.add_flag("--routes", to.only_lists_routes,
               "Print each route with its role and parameters, and exit");
  app.footer("Example: pwc-console --store .pwc/state.db --listen 127.0.0.1:8470");
  app.get_formatter()->column_width(28);
}

std::string text_of_file(const std::string& path) {
  const std::optional<std::string> text = support::read_file(path);
  if (!text) {
    throw Failure(fmt::format("{}: cannot read it: {}", path, std::strerror(errno)));
  }
  return std::string(support::without_byte_order_mark(*text));
}

http::Endpoint listening_endpoint(const std::string& word) {
  std::optional<http::Endpoint> endpoint = http::parse_endpoint(word);
  if (endpoint && endpoint->host == "localhost") {
    endpoint->host = "127.0.0.1";
  }

  if (!endpoint || !endpoint->port || !http::parse_ip_address(endpoint->host)) {
    throw Failure(fmt::format(
        "--listen: `{}` is not an IP address and a port, such as 127.0.0.1:8470 or [::1]:8470",
        word));
  }
  return *endpoint;
}

http::ServerSettings server_settings(const Arguments& arguments) {
  http::ServerSettings server{.listen = listening_endpoint(arguments.listen),
                              .patience = std::chrono::seconds(arguments.client_timeout)};

  if (!arguments.tls_cert.empty()) {
    server.tls = {text_of_file(arguments.tls_cert), text_of_file(arguments.tls_key)};
  } else if (!http::is_loopback(server.listen.host) && !arguments.allows_plain_http) {
    throw Failure(fmt::format(
        "on {}, tokens would cross the network in the clear\nhelp: give --tls-cert and --tls-key, "
        "or stay on loopback and use `ssh -L`. If the network is guarded by other means, say "
        "--allow-plain-http",
        server.listen.text()));
  }
  return server;
}

access::Proxy proxy_settings(const Arguments& arguments) {
  const std::string secret(support::trimmed(text_of_file(arguments.proxy_secret_file)));
  if (secret.size() < access::least_exposed_length ||
      secret.find_first_of("\r\n") != std::string::npos) {
    throw Failure(fmt::format("{}: the secret is one line of {} characters or more",
                              arguments.proxy_secret_file, access::least_exposed_length));
  }

  access::Proxy proxy{.secret = access::Digest(secret),
                      .user_header = absl::AsciiStrToLower(arguments.proxy_user_header),
                      .operators = arguments.proxy_operators};

  for (const std::string& word : arguments.proxies) {
    const std::optional<std::string> address = http::parse_ip_address(word);
    if (!address) {
      throw Failure(fmt::format("--proxy: `{}` is not an IP address", word));
    }
    proxy.addresses.push_back(*address);
  }
  return proxy;
}

access::GateSettings gate_settings(const Arguments& arguments, const http::ServerSettings& server) {
  access::GateSettings gate{.is_tls = server.tls.has_value(), .host_names = {server.listen.host}};

  if (!http::is_loopback(server.listen.host)) {
    gate.host_names.push_back(absl::AsciiStrToLower(process::host_name()));
  }
  if (!arguments.proxies.empty()) {
    gate.proxy = proxy_settings(arguments);
  }

  for (const std::string& word : arguments.public_urls) {
    const std::optional<http::Origin> origin = http::parse_origin(word);
    if (!origin) {
      throw Failure(fmt::format(
          "--public-url: `{}` is not like https://HOST or http://HOST:PORT, with no path", word));
    }
    gate.public_origins.push_back(*origin);
  }
  return gate;
}

}  // namespace

std::optional<Settings> read_settings(int argc, char** argv) {
  CLI::App app("Serves a web console and a REST API for a job store.", "pwc-console");
  Arguments arguments;
  declare_arguments(app, arguments);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Failure(fmt::format("{}\nhelp: see `pwc-console --help`", error.what()));
  }

  Settings settings{
      .context = {options::choose_store(arguments.store, "console"), arguments.store.mounts},
      .server = server_settings(arguments),
      .token_file = arguments.token_file,
      .only_lists_routes = arguments.only_lists_routes};

  settings.gate = gate_settings(arguments, settings.server);
  settings.is_exposed = !http::is_loopback(settings.server.listen.host) || settings.gate.proxy ||
                        !settings.gate.public_origins.empty();
  return settings;
}

}  // namespace pwc::console
