// The ways in which an action's configuration, files and jars reach a client.

#pragma once

#include <initializer_list>
#include <string_view>

#include "compiler/frontend/oozie/workflow/action.h"

namespace pwc::frontend::oozie::workflow {

// Arguments show what a step does, so they carry all that they can. Files carry the rest.
struct ClientConfiguration {
  // The files in the working folder that hold the layers below the top one, from the bottom.
  Words lower_files;

  // The top layer. Every account on the host can read a program's arguments.
  Properties plain;
  Properties secret;

  Properties top_layer() const;

  bool needs_file() const { return !lower_files.empty() || !secret.empty(); }
};

// Lays the `lower_files`. Leaves out the properties that are only for Oozie.
ClientConfiguration stage_configuration(Action& action);

// Lays a Hadoop configuration file, in which the properties override the files that it includes.
void write_configuration(Action& action, const ir::Text& name, const Words& includes,
                         const Properties& properties);

// Puts the working folder and its jars first on the class path that this variable holds.
void extend_class_path(Action& action, const char* variable);

// Gives a client that Hadoop's scripts start the action's files, jars, archives and Java options.
void stage_for_hadoop(Action& action);

// Takes the `options` that assign a secret out of the arguments, and into the configuration.
void move_secret_properties(Words& arguments, std::initializer_list<std::string_view> options,
                            Action& action);

// The functions below begin the command with a script, which then starts the rest of it.

// The script lists the jars and files of the working folder for a job's tasks, in a file of this
// name. Only a run knows which the deployed libraries are. Without any, there is no script, and the
// result is false.
bool list_files_for_tasks(Action& action, std::string_view list);

inline constexpr const char* hadoop_file_list = "pwc-files.xml";
inline constexpr const char* hive_file_list = "pwc-files.hql";

// The script gives a client a copy of the host's configuration folder. Its site file is
// `site_layers`, if the working folder has that. The script also completes `spark_properties`.
void configure_client(Action& action, const char* client, const char* site_file);

// Lays `site_layers`, over the site file that the action brings or else the host's.
void write_site_file(Action& action, Words includes, const Properties& properties);

inline constexpr const char* site_layers = "pwc-site.xml";
inline constexpr const char* site_base = "pwc-base-site.xml";
inline constexpr const char* site_folder = "pwc-conf";
inline constexpr const char* spark_properties = "pwc-spark.conf";

}  // namespace pwc::frontend::oozie::workflow
