// Two actions run a Hive script: `hive` with Hive's own client, and `hive2` with Beeline.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/workflow/action_types.h"
#include "compiler/frontend/oozie/workflow/client_configuration.h"
#include "compiler/frontend/oozie/workflow/credentials.h"
#include "compiler/frontend/oozie/workflow/launcher_settings.h"
#include "compiler/ir/masked_text.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Beeline passes over a last line that has no end.
ir::Text stage_hive_script(Action& action) {
  return action.has("query") ? action.write_file("pwc-query.hql", action.text("query") + "\n")
                             : action.stage_script();
}

Words hive_arguments(const Action& action) {
  Words words;
  for (const ir::Text& parameter : action.texts("param")) {
    words.insert(words.end(), {"--hivevar", parameter});
  }

  const Words arguments = action.texts("argument");
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

// A URL has the form `jdbc:hive2://HOSTS/DATABASE;NAME=VALUE;...?SETTINGS#VARIABLES`.
class JdbcUrl {
 public:
  explicit JdbcUrl(const ir::Text& url) {
    const ir::MaskedText masked(url);
    const std::size_t end = masked.bytes().find_first_of("?#");
    parts_ = split_words(masked.slice(0, end), ";");
    rest_ = masked.slice(end);
  }

  // Only the session's variables are searched, which are those after the database.
  std::optional<ir::Text> find(const std::string& name) const {
    const auto part = position_of(name);
    return part == parts_.end() ? std::nullopt : std::optional(cut(*part, '=').second);
  }

  void erase(const std::string& name) {
    if (const auto part = position_of(name); part != parts_.end()) {
      parts_.erase(part);
    }
  }

  // The driver finds the variables only after a slash.
  void add(const std::string& name, const ir::Text& value) {
    if (!parts_.empty() && std::ranges::count(ir::without_holes(parts_.front()), '/') == 2) {
      parts_.front().append_literal("/");
    }
    parts_.push_back(ir::Text(name + "=") + value);
  }

  ir::Text text() const { return join_words(parts_, ";") + rest_; }

 private:
  Words::const_iterator position_of(const std::string& name) const {
    return std::ranges::find_if(parts_, [&](const ir::Text& part) {
      return part.literal_before(0).starts_with(name + "=");
    });
  }

  Words parts_;
  ir::Text rest_;
};

struct Login {
  ir::Text url;
  ir::Text user;
  ir::Text password;
};

Login login_of(Action& action) {
  JdbcUrl url(action.text("jdbc-url"));

  const ir::Text principal = action.configuration().value_of(hive2_principal_property);
  if (!action.step.credentials.empty() && principal != ir::Text()) {
    if (url.find("auth") == ir::Text("delegationToken")) {
      url.erase("auth");
    }
    if (!url.find("principal")) {
      url.add("principal", principal);
    }
  }

  // The driver prefers the URL's password. Beeline prints its URL, so the password leaves that.
  const ir::Text password = url.find("password").value_or(action.text("password"));
  url.erase("password");

  const Setting* user = action.application.configuration.find("user.name");
  return {url.text(), user != nullptr ? user->value : "", password};
}

// With `--property-file`, Beeline exits with 0 when it cannot connect. So a script connects, and
// then runs the action's.
void connect_by_script(Action& action, const Login& login, std::vector<Assignment> properties,
                       const ir::Text& script) {
  properties.insert(properties.begin(),
                    {{"url", login.url}, {"user", login.user}, {"password", login.password}});
  const ir::Text file =
      action.write_file("pwc-beeline.properties", as_properties(properties, action.program));

  action.command.add("-f").add(
      action.write_file("pwc-connect.hql", "!properties " + file + "\n!run \"" + script + "\"\n"));
}

}  // namespace

void lower_hive(Action& action) {
  Command& command = action.command;
  const ir::Text script = stage_hive_script(action);
  stage_for_hadoop(action);

  Words arguments = hive_arguments(action);
  move_secret_properties(arguments, {"--hiveconf", "-hiveconf"}, action);

  // Hive fills in `${env:NAME}` within the value of a variable.
  std::size_t count = 0;
  for (const Assignment& secret :
       take_secrets(arguments, {"--hivevar", "-hivevar", "--define", "-d"}, action.program)) {
    const std::string variable = fmt::format("HIVE_SECRET_{}", ++count);
    command.set_variable(ir::Text(variable + "=") + secret.value);
    arguments.insert(arguments.end(),
                     {"--hivevar", fmt::format("{}=${{env:{}}}", secret.name, variable)});
  }

  const ClientConfiguration configuration = stage_configuration(action);
  const bool has_list = list_files_for_tasks(action, hive_file_list);
  if (configuration.needs_file() || command.has_file("hive-site.xml")) {
    write_site_file(action, configuration.lower_files, configuration.secret);
    configure_client(action, "hive", "hive-site.xml");
  }

  command.add_client("hive");
  for (const Property& property : configuration.plain) {
    command.add("--hiveconf").add(ir::Text(property.name + "=") + property.value);
  }
  command.add_option("-i", has_list ? hive_file_list : "").add("-f").add(script).add_all(arguments);
}

// The server has its own cluster and settings, and may refuse a session that changes them. So, as
// in Oozie, it is told only the properties that start with `oozie.`.
void lower_hive2(Action& action) {
  Command& command = action.command;
  const ir::Text script = stage_hive_script(action);
  action.stage_files();
  action.stage_archives();
  action.stage_libraries(false);
  extend_class_path(action, "HADOOP_CLASSPATH");
  pass_java_options(action, "HADOOP_CLIENT_OPTS");

  Properties oozies = action.configuration().top_layer();
  std::erase_if(oozies,
                [](const Property& property) { return !property.name.starts_with("oozie."); });

  Words arguments = hive_arguments(action);
  for (const Property& property : action.for_client(oozies)) {
    arguments.insert(arguments.end(),
                     {"--hiveconf", ir::Text(property.name + "=") + property.value});
  }

  std::vector<Assignment> secrets;
  for (const std::string kind : {"hivevar", "hiveconf"}) {
    for (const Assignment& secret :
         take_secrets(arguments, {"--" + kind, "-" + kind}, action.program)) {
      secrets.push_back({kind + ":" + secret.name, secret.value});
    }
  }

  const Login login = login_of(action);
  command.add_client("beeline");

  if (secrets.empty() && !depends_on_secret(login.url, action.program)) {
    command.add("-u").add(login.url).add_option("-n", login.user);
    if (login.password != ir::Text()) {
      command.add("-w").add(action.write_file("pwc-password", login.password));
    }
    command.add("-f").add(script);
  } else {
    connect_by_script(action, login, std::move(secrets), script);
  }
  command.add_all(arguments);
}

}  // namespace pwc::frontend::oozie::workflow
