// Each type of action has a function that lowers it.

#pragma once

#include <vector>

#include "compiler/frontend/oozie/workflow/action.h"

namespace pwc::frontend::oozie::workflow {

// file_actions.cpp lowers the commands in an `<fs>` or a `<prepare>`.
std::vector<plan::Operation> lower_file_commands(const xml::Element& parent, const Action& action);

// These two are in plain_actions.cpp. They and the rest put together the action's `command`.
void lower_shell(Action& action);
void lower_java(Action& action);

// ssh_action.cpp
void lower_ssh(Action& action);

// git_action.cpp
void lower_git(Action& action);

// hive_actions.cpp
void lower_hive(Action& action);
void lower_hive2(Action& action);

// spark_action.cpp
void lower_spark(Action& action);

// hadoop_actions.cpp
void lower_pig(Action& action);
void lower_sqoop(Action& action);
void lower_distcp(Action& action);
void lower_map_reduce(Action& action);

}  // namespace pwc::frontend::oozie::workflow
