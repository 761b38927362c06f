// The support package's `el` has these functions of Oozie's expression language.

#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "runtime/el/calls.h"

namespace pwc::backend::airflow {

struct ElFunction {
  el::Function function;
  const char* name;
  std::size_t arity;
};

inline constexpr auto el_functions = std::to_array<ElFunction>({
    {el::Function::FoundUris, "found_uris", 1},
    {el::Function::LastErrorNode, "last_error_node", 0},
    {el::Function::ErrorCode, "error_code", 1},
    {el::Function::ErrorMessage, "error_message", 1},
    {el::Function::ActionData, "action_data", 2},
    {el::Function::AllActionData, "all_action_data", 2},
    {el::Function::Transition, "transition", 1},
    {el::Function::ExternalStatus, "external_status", 1},
    {el::Function::Argument, "argument", 1},
    {el::Function::Reruns, "reruns", 0},
    {el::Function::Timestamp, "timestamp", 0},
    {el::Function::User, "user", 0},
    {el::Function::Variable, "variable", 1},
    {el::Function::Secret, "secret", 1},
    {el::Function::Exists, "exists", 1},
    {el::Function::IsFolder, "is_folder", 1},
    {el::Function::FolderSize, "folder_size", 1},
    {el::Function::FileSize, "file_size", 1},
    {el::Function::BlockSize, "block_size", 1},
    {el::Function::PartitionFilter, "partition_filter", 2},
    {el::Function::PartitionMinimum, "partition_minimum", 2},
    {el::Function::PartitionMaximum, "partition_maximum", 2},
    {el::Function::PartitionList, "partition_list", 1},
    {el::Function::PartitionExport, "partition_export", 1},
    {el::Function::IsTrue, "is_true", 1},
    {el::Function::Not, "negation", 1},
    {el::Function::TextEqual, "text_equal", 2},
    {el::Function::TextLess, "text_less", 2},
    {el::Function::NumberEqual, "number_equal", 2},
    {el::Function::NumberLess, "number_less", 2},
    {el::Function::Add, "add", 2},
    {el::Function::Subtract, "subtract", 2},
    {el::Function::Multiply, "multiply", 2},
    {el::Function::Divide, "divide", 2},
    {el::Function::Remainder, "remainder", 2},
    {el::Function::Trim, "trim", 1},
    {el::Function::UpperCase, "upper_case", 1},
    {el::Function::LowerCase, "lower_case", 1},
    {el::Function::Length, "length", 1},
    {el::Function::Substring, "substring", 3},
    {el::Function::Contains, "contains", 2},
    {el::Function::StartsWith, "starts_with", 2},
    {el::Function::EndsWith, "ends_with", 2},
    {el::Function::Replace, "replace", 3},
    {el::Function::ReplaceAll, "replace_all", 3},
    {el::Function::AppendAll, "append_all", 3},
    {el::Function::UrlEncode, "url_encode", 1},
    {el::Function::ShellWord, "shell_word", 1},
    {el::Function::XmlText, "xml_text", 1},
    {el::Function::PropertiesValue, "properties_value", 1},
    {el::Function::ResolvePath, "resolve_path", 2},
    {el::Function::OnNameNode, "on_name_node", 2},
    {el::Function::WorkflowId, "workflow_id", 0},
});

// The support package has only the syntax that Java's and Python's patterns have in common.
bool is_common_regex(const std::string& pattern);

}  // namespace pwc::backend::airflow
