// These are the functions of texts that have no closed form, and the facts that only a run in
// progress knows.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/el/errors.h"
#include "runtime/time/civil.h"

namespace pwc::el {

// Arguments and results are texts: `true` or `false`, numbers as Java writes them, and the empty
// text for null.
//
// Plans store these values, so a new one goes at the end.
enum class Function : std::uint8_t {
  // These read the run's facts.
  FoundUris,       // (name of an input, or of a node of the input logic)
  LastErrorNode,   // ()
  ErrorCode,       // (node)
  ErrorMessage,    // (node)
  ActionData,      // (node, key)
  AllActionData,   // (node, "json", "properties" or "configuration")
  Transition,      // (node)
  ExternalStatus,  // (node)
  Argument,        // (name)
  Reruns,          // ()
  Timestamp,       // ()
  User,            // ()

  // These read the runtime's environment.
  Variable,  // (name)
  Secret,    // (name), which has to be set

  // These look at a path. A missing path has the size -1, and a file the folder size -1.
  Exists,
  IsFolder,
  FolderSize,  // of the files directly in it
  FileSize,
  BlockSize,

  // These take `hcat://` URIs, joined by commas.
  PartitionFilter,   // (uris, "pig" or another language)
  PartitionMinimum,  // (uris, key)
  PartitionMaximum,  // (uris, key)
  PartitionList,     // (uri)
  PartitionExport,   // (uri)

  // These are the operators of the expression language.
  If,           // (condition, then, otherwise), of which only the arm that is taken is rendered
  IsTrue,       // (text): `true` in any case
  Not,          // (condition)
  TextEqual,    // (text, text)
  TextLess,     // (text, text)
  NumberEqual,  // (number, number)
  NumberLess,   // (number, number)
  Add,          // (number, number), and so the next four
  Subtract,
  Multiply,
  Divide,
  Remainder,

  // These work on texts as Java does.
  Trim,        // (text)
  UpperCase,   // (text)
  LowerCase,   // (text)
  Length,      // (text)
  Substring,   // (text, begin, end or "")
  Contains,    // (text, part)
  StartsWith,  // (text, part)
  EndsWith,    // (text, part)
  Replace,     // (text, part, replacement)
  ReplaceAll,  // (text, regular expression, replacement)
  AppendAll,   // (text, suffix, delimiter)
  UrlEncode,   // (text)

  // These serve what the compiler writes for a client.
  ShellWord,        // (text): one word for a POSIX shell
  XmlText,          // (text)
  PropertiesValue,  // (text)
  ResolvePath,      // (path, URI of the folder that it may be relative to)
  OnNameNode,       // (path, name node), as `on_name_node`

  // This reads the run's facts too.
  WorkflowId  // ()
};

inline constexpr Function last_function = Function::WorkflowId;

// Each workflow and sub-workflow has its own facts.
struct RunFacts {
  struct Failure {
    std::string code;
    std::string message;
  };

  // The action was created at this time.
  time::Instant actual_time = 0;

  // The key is the name of an input, or of a node of the input logic.
  std::map<std::string, std::vector<std::string>> found_uris;

  // The keys are the names of a workflow's nodes. A node that is done has a transition: the next
  // one's name.
  std::map<std::string, Failure> failures;
  std::map<std::string, std::map<std::string, std::string>> action_data;
  std::map<std::string, std::string> transitions;
  std::map<std::string, std::string> external_statuses;

  std::string last_error_node;

  // A sub-workflow's caller has rendered these for it.
  std::map<std::string, std::string> arguments;

  std::string workflow_id;

  // The workflow has been resumed this often after a failure.
  std::int64_t reruns = 0;

  time::Instant now = 0;
  std::string user;

  // Unless this is set, a secret is rendered as `$NAME`, which is fit to be shown and stored.
  bool reveals_secrets = false;

  // The callback is told of each secret that is revealed, so that it can be kept out of logs.
  std::function<void(const std::string& variable, const std::string& value)> on_reveal;

  // The callback answers `Exists` to `BlockSize`. What it throws passes through `render`.
  std::function<std::string(Function, const std::string& path)> inspect_path;
};

// The result of such a function depends on more than its arguments.
constexpr bool reads_facts(Function function) {
  return function <= Function::BlockSize || function == Function::WorkflowId;
}

// An argument that is missing counts as empty, and a fault is thrown as a CallError. Without facts,
// a function that reads them is spelt.
std::string call(Function function, std::vector<std::string> arguments, const RunFacts* facts);

// A call whose result is not known is shown in Oozie's notation, such as `${wf:errorCode('load')}`.
std::string spell_call(Function function, std::vector<std::string> arguments);

}  // namespace pwc::el
