// An action's configuration, files and jars reach a client in these ways.

#pragma once

#include <initializer_list>
#include <string_view>

#include "compiler/frontend/oozie/workflow/action.h"

namespace pwc::frontend::oozie::workflow {

// Arguments show what a step does, so they carry all that they can. Files carry the rest.
struct ClientConfiguration {
  // These files in the working folder hold the layers below the top one, from the bottom.
  Words lower_files;

  // The top layer is split, since every account on the host can read a program's arguments.
  Properties plain;
  Properties secret;

  Properties top_layer() const;

  bool needs_file() const { return !lower_files.empty() || !secret.empty(); }
};

// This lays the `lower_files`. The properties that are only for Oozie are left out.
ClientConfiguration stage_configuration(Action& action);

// In the Hadoop configuration file that is laid, the properties override the included files.
void write_configuration(Action& action, const ir::Text& name, const Words& includes,
                         const Properties& properties);

// The working folder and its jars go first on the class path that this variable holds.
void extend_class_path(Action& action, const char* variable);

// A client that Hadoop's scripts start gets the action's files, jars, archives and Java options.
void stage_for_hadoop(Action& action);

// The `options` that assign a secret move from the arguments into the configuration.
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

// `site_layers` is laid over the site file that the action brings, or else the host's.
void write_site_file(Action& action, Words includes, const Properties& properties);

inline constexpr const char* site_layers = "pwc-site.xml";
inline constexpr const char* site_base = "pwc-base-site.xml";
inline constexpr const char* site_folder = "pwc-conf";
inline constexpr const char* spark_properties = "pwc-spark.conf";

}  // namespace pwc::frontend::oozie::workflow
