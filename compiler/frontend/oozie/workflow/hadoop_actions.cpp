// The clients of these actions take Hadoop's generic options.

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/action_types.h"
#include "compiler/frontend/oozie/workflow/changed_path.h"
#include "compiler/frontend/oozie/workflow/client_configuration.h"
#include "compiler/frontend/oozie/workflow/launcher_settings.h"
#include "compiler/ir/without_holes.h"
#include "embedded/submit_job_script.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// The `lower_files` then start with the list of what the job's tasks need.
ClientConfiguration prepare_hadoop_client(Action& action) {
  stage_for_hadoop(action);

  ClientConfiguration configuration = stage_configuration(action);
  if (list_files_for_tasks(action, hadoop_file_list)) {
    configuration.lower_files.insert(configuration.lower_files.begin(), hadoop_file_list);
  }
  return configuration;
}

// Generic options come before a tool's own.
void add_generic_options(Action& action, const ClientConfiguration& configuration) {
  for (const ir::Text& file : configuration.lower_files) {
    action.command.add("-conf").add(file);
  }

  if (!configuration.secret.empty()) {
    write_configuration(action, "pwc-secrets.xml", {}, configuration.secret);
    action.command.add("-conf").add("pwc-secrets.xml");
  }
  for (const Property& property : configuration.plain) {
    action.command.add("-D").add(ir::Text(property.name + "=") + property.value);
  }
}

Words sqoop_words(Action& action) {
  const ir::Text line = join_words(action.texts("command"), " ");
  Words words = action.configuration().is_true("oozie.action.sqoop.shellsplitter")
                    ? split_like_a_shell(line)
                    : split_words(line, blanks);

  if (action.has("command") && action.has("arg")) {
    action
        .report(diagnostics::rules::off_schema, (*action.step.work)["arg"].location,
                "`<sqoop>` takes `<command>` or `<arg>`, but not both")
        .note("pwc passes the arguments after the command");
  }

  const Words arguments = action.texts("arg");
  words.insert(words.end(), arguments.begin(), arguments.end());
  if (!words.empty() && absl::EqualsIgnoreCase(ir::without_holes(words.front()), "sqoop")) {
    words.erase(words.begin());
  }
  return words;
}

// Without either option, an import goes into the user's home folder.
ir::Text sqoop_target(const Words& words) {
  for (const char* option : {"--target-dir", "--warehouse-dir"}) {
    if (const auto found = std::ranges::find(words, ir::Text(option)); words.end() - found > 1) {
      return *(found + 1);
    }
  }
  return ".";
}

// Sqoop puts the lines of such a file in the option's place, each without the quotes around it.
Words with_options_files(const Words& words, Action& action) {
  Words kept;
  std::size_t count = 0;

  for (const ir::Text& word : words) {
    if (!depends_on_secret(word, action.program) ||
        word.literals().find('\n') != std::string::npos) {
      kept.push_back(word);
      continue;
    }

    ir::Text lines = "\"" + word + "\"\n";
    if (!kept.empty() && kept.back().is_constant() &&
        kept.back().expect_constant().starts_with("--")) {
      lines = kept.back() + "\n" + lines;
      kept.pop_back();
    }
    kept.insert(
        kept.end(),
        {"--options-file", action.write_file(fmt::format("pwc-sqoop-{}.options", ++count), lines)});
  }
  return kept;
}

// `mapred streaming` would overwrite this property, or add to it, unless its option has the value.
ir::Text take_property(Action& action, std::string_view name) {
  const Property* property = action.configuration().find(name);
  ir::Text value = property == nullptr ? ir::Text() : action.safe_value(*property);
  action.configuration().erase(name);
  return value;
}

void lower_streaming(Action& action) {
  ActionConfiguration& properties = action.configuration();
  const ir::Text input = take_property(action, input_property);
  const ir::Text output = take_property(action, output_property);
  if (input == ir::Text() || output == ir::Text()) {
    throw Obstacle{"a streaming job whose input or output is not in its configuration",
                   (*action.step.work)["streaming"].location};
  }

  // In Oozie, the configuration overrides the elements.
  const auto either = [&](std::string_view property, const ir::Text& otherwise) {
    const ir::Text value = take_property(action, property);
    return value != ir::Text() &&
                   !ir::without_holes(value).starts_with("org.apache.hadoop.streaming.Pipe")
               ? value
               : otherwise;
  };
  const ir::Text mapper = either("mapred.mapper.class", action.text("streaming/mapper"));
  const ir::Text reducer = either("mapred.reducer.class", action.text("streaming/reducer"));
  const ir::Text input_format = take_property(action, "mapred.input.format.class");
  const ir::Text output_format = take_property(action, "mapred.output.format.class");

  Words variables = split_words(take_property(action, "stream.addenvironment"), blanks);
  if (variables.empty()) {
    variables = action.texts("streaming/env");
  }

  properties.set_default({"stream.recordreader.class", action.text("streaming/record-reader")});
  for (const ir::Text& mapping : action.texts("streaming/record-reader-mapping")) {
    const auto [name, value] = cut(mapping, '=');
    properties.set_default({"stream.recordreader." + ir::without_holes(name), value});
  }

  // Hadoop fills in a property's name as a task reads its variables.
  for (ir::Text& variable : variables) {
    if (const std::optional<Assignment> secret = assignment_in(variable);
        secret && depends_on_secret(variable, action.program)) {
      properties.set({"stream.secret." + secret->name, secret->value});
      variable = fmt::format("{0}=${{stream.secret.{0}}}", secret->name);
    }
  }

  const ClientConfiguration configuration = prepare_hadoop_client(action);
  Command& command = action.command.add_client("mapred").add("streaming");
  add_generic_options(action, configuration);

  command.add_option("-input", input)
      .add_option("-output", output)
      .add_option("-mapper", mapper)
      .add_option("-reducer", reducer)
      .add_option("-inputformat", input_format)
      .add_option("-outputformat", output_format);
  for (const ir::Text& variable : variables) {
    command.add_option("-cmdenv", variable);
  }
}

void lower_pipes(Action& action) {
  const ClientConfiguration configuration = prepare_hadoop_client(action);
  Command& command = action.command.add_client("mapred").add("pipes");
  add_generic_options(action, configuration);

  command.add_option("-map", action.text("pipes/map"))
      .add_option("-reduce", action.text("pipes/reduce"))
      .add_option("-inputformat", action.text("pipes/inputformat"))
      .add_option("-partitioner", action.text("pipes/partitioner"))
      .add_option("-writer", action.text("pipes/writer"))
      .add_option("-program", action.deployed(action.text("pipes/program")));
}

// `mapred job -submit` reads nothing but its file, and does not wait. A script sees to the rest.
void lower_configured_job(Action& action) {
  ActionConfiguration& properties = action.configuration();
  if (const Property* jar = properties.find("oozie.mapreduce.uber.jar")) {
    properties.set({"mapreduce.job.jar", action.deployed(jar->value), jar->location});
  }

  // Oozie takes the old API unless it is told, and this client the new one unless it finds a class
  // of the old. Neither can run a class of the new API in the old.
  for (const auto& [flag, new_class, older_name] :
       {std::tuple("mapred.mapper.new-api", "mapreduce.job.map.class", "mapreduce.map.class"),
        std::tuple("mapred.reducer.new-api", "mapreduce.job.reduce.class",
                   "mapreduce.reduce.class")}) {
    if (properties.find(new_class) == nullptr && properties.find(older_name) == nullptr) {
      properties.set_default({flag, "false"});
    }
  }

  const ClientConfiguration configuration = prepare_hadoop_client(action);
  write_configuration(action, "pwc-job.xml", configuration.lower_files, configuration.top_layer());

  action.command.add_submit_script("pwc-submit-job.sh", embedded::submit_job_script)
      .add("pwc-job.xml")
      .add(properties.value_of(resource_manager_property))
      .add_client("mapred");
}

}  // namespace

void lower_pig(Action& action) {
  const ir::Text script = action.stage_script();

  Words arguments;
  for (const ir::Text& parameter : action.texts("param")) {
    arguments.insert(arguments.end(), {"-param", parameter});
  }
  const Words evaluated = action.texts("argument");
  arguments.insert(arguments.end(), evaluated.begin(), evaluated.end());

  // Pig reads a line of such a file just as it reads the value of `-param`.
  ir::Text lines;
  for (const Assignment& secret : take_secrets(arguments, {"-param", "-p"}, action.program)) {
    lines.append_literal(secret.name + "=").append(secret.value).append_literal("\n");
  }
  if (lines != ir::Text()) {
    arguments.insert(arguments.end(), {"-param_file", action.write_file("pwc-pig.params", lines)});
  }

  if (std::ranges::count(shared_libraries(action), ir::Text("hcatalog")) > 0) {
    arguments.emplace_back("-useHCatalog");
  }

  const ClientConfiguration configuration = prepare_hadoop_client(action);
  action.command.add_client("pig");
  add_generic_options(action, configuration);
  action.command.add("-file").add(script).add_all(arguments);
}

void lower_sqoop(Action& action) {
  Words words = sqoop_words(action);
  if (words.empty() || !words.front().is_constant()) {
    throw Obstacle{"a command whose tool is not known before the run", action.step.work->location};
  }

  if (std::ranges::count(words, ir::Text("--delete-target-dir")) > 0) {
    check_client_target(sqoop_target(words), words, action);
  }

  move_secret_properties(words, {"-D"}, action);
  const ClientConfiguration configuration = prepare_hadoop_client(action);

  // An options file starts with the tool, and no generic option can come before that.
  if (ir::without_holes(words.front()).starts_with('-')) {
    write_site_file(action, configuration.lower_files, configuration.top_layer());
    configure_client(action, "sqoop", "sqoop-site.xml");
    action.command.add_client("sqoop");
  } else {
    action.command.add_client("sqoop").add(words.front());
    words.erase(words.begin());
    add_generic_options(action, configuration);
  }
  action.command.add_all(with_options_files(words, action));
}

void lower_distcp(Action& action) {
  Words arguments = action.texts("arg");
  move_secret_properties(arguments, {"-D"}, action);
  if (!arguments.empty()) {
    check_client_target(arguments.back(), arguments, action);
  }

  // These name the clusters for which the job needs tokens, and those whose tokens it cannot renew.
  for (const char* name :
       {"mapreduce.job.hdfs-servers", "mapreduce.job.hdfs-servers.token-renewal.exclude"}) {
    ActionConfiguration& properties = action.configuration();
    properties.set({name, properties.value_of(fmt::format("{}{}", launcher_prefix, name))});
  }

  const ClientConfiguration configuration = prepare_hadoop_client(action);
  action.command.add_client("hadoop").add("distcp");
  add_generic_options(action, configuration);
  action.command.add_all(arguments);
}

void lower_map_reduce(Action& action) {
  if (action.has("config-class")) {
    throw Obstacle{"`<config-class>`, which only Oozie's launcher can call",
                   (*action.step.work)["config-class"].location};
  }

  if (action.has("streaming")) {
    lower_streaming(action);
  } else if (action.has("pipes")) {
    lower_pipes(action);
  } else {
    lower_configured_job(action);
  }
}

}  // namespace pwc::frontend::oozie::workflow
