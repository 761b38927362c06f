// The actions that run a script or a program on Hive, Pig or Spark.

#include <algorithm>
#include <tuple>

#include "compiler/frontend/oozie/workflow/action_types.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Beeline passes over a last line that has no end.
ir::Text bring_script(Action& action) {
  if (!action.has("query")) {
    return action.bring(action.text("script"));
  }

  action.command.add_file(plan::WorkFile::Kind::Content, "query.hql", action.text("query") + "\n");
  return "query.hql";
}

void add_hive_script(Action& action) {
  action.command.add("-f").add(bring_script(action));
  for (const ir::Text& parameter : action.texts("param")) {
    action.command.add("--hivevar").add(parameter);
  }

  action.command.add_all(action.texts("argument"));
  action.bring_files();
  action.bring_archives();
}

// As Oozie reads `<spark-opts>`: a value goes on up to the next `--option`, spaces and all.
Words split_spark_options(const ir::Text& text) {
  Words options;
  bool is_in_value = false;

  for (const ir::Text& word : split_words(text, blanks, "\"")) {
    const std::string_view head = word.literal_before(0);

    if (head.starts_with("--") && head.find('=') != std::string_view::npos) {
      const auto [option, value] = cut(word, '=');
      options.insert(options.end(), {option, value});
      is_in_value = true;
    } else if (is_in_value && !head.starts_with("--")) {
      options.back().append_literal(" ").append(word);
    } else {
      options.push_back(word);
      is_in_value = !head.starts_with("--");
    }
  }
  return options;
}

// spark-submit keeps only the last of an option that is given twice.
void add_to_list(Words& options, const char* option, const Words& items) {
  if (items.empty()) {
    return;
  }

  const auto given = std::find(options.rbegin(), options.rend(), ir::Text(option));
  if (given != options.rend() && given != options.rbegin()) {
    given.base()->append_literal(",").append(join_words(items, ","));
  } else {
    options.insert(options.end(), {option, join_words(items, ",")});
  }
}

// A bare name is that of a `<file>` or a library. spark-submit fetches a URI itself.
ir::Text bring_application(Action& action, const ir::Text& path) {
  const std::filesystem::path folder = action.application.session.folder_of(action.step.work->span);
  const std::optional<std::filesystem::path> file = action.application.files.find(path, folder);

  if (file && action.application.files.content_of(*file, action.application.submission)) {
    return action.bring(path);
  }
  if (!is_relative_text(path)) {
    return path;
  }
  return path.literal().find('/') == std::string::npos ? path : action.bring(path);
}

}  // namespace

void lower_hive(Action& action) {
  action.command.add_client("hive");
  for (const auto& [name, value] : action.properties()) {
    action.command.add("--hiveconf").add(ir::Text(name + "=") + value);
  }

  add_hive_script(action);
  action.bring_libraries();
}

// As in Oozie, the action's configuration does not reach the server.
void lower_hive2(Action& action) {
  Command& command = action.command.add_client("beeline").add("-u").add(action.text("jdbc-url"));

  if (const Setting* user = action.application.configuration.find("user.name")) {
    command.add_option("-n", user->value);
  }
  command.add_option("-p", action.text("password"));
  add_hive_script(action);
}

void lower_pig(Action& action) {
  Command& command = action.command.add_client("pig");

  // Pig takes these only before its own options.
  for (const auto& [name, value] : action.properties()) {
    command.add(ir::Text("-D" + name + "=") + value);
  }
  if (const Words archives = action.bring_archives(); !archives.empty()) {
    command.add("-Dmapreduce.job.cache.archives=" + join_words(archives, ","));
  }

  command.add("-file").add(bring_script(action));
  for (const ir::Text& parameter : action.texts("param")) {
    command.add("-param").add(parameter);
  }

  command.add_all(action.texts("argument"));
  action.bring_files();
  action.bring_libraries();
}

void lower_spark(Action& action) {
  ir::Text master = action.text("master");
  ir::Text mode = action.text("mode");

  // Spark 3 no longer takes these.
  if (master == ir::Text("yarn-cluster") || master == ir::Text("yarn-client")) {
    std::tie(master, mode) = cut(master, '-');
  }

  Words options = split_spark_options(action.text("spark-opts"));
  add_to_list(options, "--files", action.bring_files());
  add_to_list(options, "--archives", action.bring_archives());

  // Any after the first are libraries.
  Words jars = split_words(action.text("jar"), ", \n");
  if (jars.empty()) {
    throw Obstacle{"an empty `<jar>`", (*action.step.work)["jar"].span};
  }
  for (ir::Text& jar : jars) {
    jar = bring_application(action, jar);
  }

  action.bring_libraries();
  Words libraries(jars.begin() + 1, jars.end());
  if (!action.command.invocation.files.empty()) {
    libraries.emplace_back("*.jar");
  }
  add_to_list(options, "--jars", libraries);

  action.command.add_client("spark-submit")
      .add_option("--master", master)
      .add_option("--deploy-mode", mode)
      .add_option("--name", action.text("name"))
      .add_option("--class", action.text("class"))
      .add_all(options)
      .add(jars.front())
      .add_all(action.without_secret_values(action.texts("arg")));
}

}  // namespace pwc::frontend::oozie::workflow
