// The actions whose clients take Hadoop's generic options.

#include <absl/strings/match.h>

#include "compiler/frontend/oozie/workflow/action_types.h"
#include "embedded/submit_job_script.h"
#include "runtime/plan/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

constexpr std::string_view old_input_property = "mapred.input.dir";
constexpr std::string_view input_property = "mapreduce.input.fileinputformat.inputdir";

// These come before a tool's own options.
void add_generic_options(Action& action) {
  for (const ir::Text& name : action.bring_other_job_xml()) {
    action.command.add("-conf").add(name);
  }
  for (const auto& [name, value] : action.properties()) {
    // Streaming would add `-input` to these, and read everything twice.
    if (!action.has("streaming") || (name != old_input_property && name != input_property)) {
      action.command.add("-D").add(ir::Text(name + "=") + value);
    }
  }
}

void put_libraries_on_class_path(Action& action) {
  action.bring_libraries();
  action.command.set_variable(
      "HADOOP_CLASSPATH=./*:" +
      action.program.texts().call(plan::Function::Variable, {"HADOOP_CLASSPATH"}));
}

void add_job_options(Action& action) {
  add_generic_options(action);
  action.command.add_option("-files", join_words(action.bring_files(), ","))
      .add_option("-archives", join_words(action.bring_archives(), ","));
}

void lower_streaming(Action& action) {
  const ir::Text input = action.property({old_input_property, input_property});
  const ir::Text output =
      action.property({"mapred.output.dir", "mapreduce.output.fileoutputformat.outputdir"});
  if (input == ir::Text() || output == ir::Text()) {
    throw Obstacle{"a streaming job whose input or output is not in its configuration",
                   (*action.step.work)["streaming"].span};
  }

  Command& command = action.command.add_client("mapred").add("streaming");
  add_job_options(action);
  command.add_option("-input", input)
      .add_option("-output", output)
      .add_option("-mapper", action.text("streaming/mapper"))
      .add_option("-reducer", action.text("streaming/reducer"));

  if (Words reader = action.texts("streaming/record-reader"); !reader.empty()) {
    const Words mappings = action.texts("streaming/record-reader-mapping");
    reader.insert(reader.end(), mappings.begin(), mappings.end());
    command.add_option("-inputreader", join_words(reader, ","));
  }
  for (const ir::Text& assignment : action.texts("streaming/env")) {
    command.add_option("-cmdenv", assignment);
  }
}

void lower_pipes(Action& action) {
  Command& command = action.command.add_client("mapred").add("pipes");
  add_job_options(action);

  command.add_option("-map", action.text("pipes/map"))
      .add_option("-reduce", action.text("pipes/reduce"))
      .add_option("-inputformat", action.text("pipes/inputformat"))
      .add_option("-partitioner", action.text("pipes/partitioner"))
      .add_option("-writer", action.text("pipes/writer"))
      .add_option("-program", action.deployed(action.text("pipes/program")));
}

// `mapred job -submit` reads nothing but its file, and does not wait. A script sees to the rest.
void lower_configured_job(Action& action) {
  Action::Properties shipped{{"tmpjars", "${env.JOB_JARS-}"}};

  if (Words files = action.bring_files(); !files.empty()) {
    for (ir::Text& name : files) {
      name = "file://${env.PWD}/" + name;
    }
    shipped.emplace_back("tmpfiles", join_words(files, ","));
  }
  if (const Words archives = action.bring_archives(); !archives.empty()) {
    shipped.emplace_back("tmparchives", join_words(archives, ","));
  }

  action.write_configuration("job.xml", shipped);
  action.command.add_submit_script("submit-job.sh", embedded::submit_job_script)
      .add("job.xml")
      .add_client("mapred");
}

}  // namespace

void lower_sqoop(Action& action) {
  const bool honours_quotes =
      action.text("configuration/oozie.action.sqoop.shellsplitter") == ir::Text("true");
  Words words = action.has("command")
                    ? split_words(action.text("command"), blanks, honours_quotes ? "\"'" : "")
                    : action.texts("arg");

  if (!words.empty() && absl::EqualsIgnoreCase(words.front().literal(), "sqoop")) {
    words.erase(words.begin());
  }
  if (words.empty() || !words.front().is_constant()) {
    throw Obstacle{"a command whose tool is not known before the run", action.step.work->span};
  }

  // An options file starts with the tool, and nothing can come before that.
  Command& command = action.command.add_client("sqoop");
  if (!words.front().literal().starts_with('-')) {
    command.add(words.front());
    words.erase(words.begin());
    add_generic_options(action);
  }

  command.add_all(action.without_secret_values(words));
  action.bring_files();
  action.bring_archives();
  put_libraries_on_class_path(action);
}

void lower_distcp(Action& action) {
  if (action.has("java-opts")) {
    action.command.set_variable("HADOOP_CLIENT_OPTS=" + action.text("java-opts"));
  }

  action.command.add_client("hadoop").add("distcp");
  add_generic_options(action);
  action.command.add_all(action.texts("arg"));
}

void lower_map_reduce(Action& action) {
  if (action.has("config-class")) {
    throw Obstacle{"`<config-class>`, which only Oozie's launcher can call",
                   (*action.step.work)["config-class"].span};
  }

  if (action.has("streaming")) {
    lower_streaming(action);
  } else if (action.has("pipes")) {
    lower_pipes(action);
  } else {
    lower_configured_job(action);
  }
  put_libraries_on_class_path(action);
}

}  // namespace pwc::frontend::oozie::workflow
