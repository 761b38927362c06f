#include <array>

#include <absl/strings/substitute.h>

#include "runtime/el/calls.h"
#include "runtime/el/java_text.h"

namespace pwc::el {
namespace {

// The notations are in the order of `Function`. A function without one is shown as its first
// argument.
constexpr auto notations = std::to_array<const char*>({
    "coord:dataIn($0)",
    "wf:lastErrorNode()",
    "wf:errorCode($0)",
    "wf:errorMessage($0)",
    "wf:actionData($0)[$1]",
    "wf:actionData($0)",
    "wf:transition($0)",
    "wf:actionExternalStatus($0)",
    "wf:conf($0)",
    "wf:run()",
    "timestamp()",
    "wf:user()",

    nullptr,
    nullptr,

    "fs:exists($0)",
    "fs:isDir($0)",
    "fs:dirSize($0)",
    "fs:fileSize($0)",
    "fs:blockSize($0)",

    "coord:dataInPartitionFilter($0, $1)",
    "coord:dataInPartitionMin($0, $1)",
    "coord:dataInPartitionMax($0, $1)",
    "coord:dataOutPartitions($0)",
    "coord:dataInPartitions($0)",

    "($0 ? $1 : $2)",
    nullptr,
    "!$0",
    "($0 == $1)",
    "($0 < $1)",
    "($0 == $1)",
    "($0 < $1)",
    "($0 + $1)",
    "($0 - $1)",
    "($0 * $1)",
    "($0 / $1)",
    "($0 % $1)",

    nullptr,
    "$0.toUpperCase()",
    "$0.toLowerCase()",
    "$0.length()",
    "$0.substring($1, $2)",
    "$0.contains($1)",
    "$0.startsWith($1)",
    "$0.endsWith($1)",
    "$0.replace($1, $2)",
    "replaceAll($0, $1, $2)",
    "appendAll($0, $1, $2)",
    "urlEncode($0)",

    nullptr,
    nullptr,
    nullptr,
    nullptr,
    nullptr,

    "wf:id()",
});

static_assert(notations.size() == static_cast<std::size_t>(last_function) + 1);

// An argument that is itself a call stands as one.
std::string as_operand(const std::string& argument) {
  if (argument.rfind("${") == 0 && argument.find('}') == argument.size() - 1) {
    return argument.substr(2, argument.size() - 3);
  }

  const bool is_bare = argument == "true" || argument == "false" ||
                       (parse_java_integer(argument) && (argument == "0" || argument[0] != '0'));
  return is_bare ? argument : "'" + argument + "'";
}

}  // namespace

std::string spell_call(Function function, std::vector<std::string> arguments) {
  arguments.resize(3);

  const char* notation = notations.at(static_cast<std::size_t>(function));
  if (notation == nullptr) {
    return reads_facts(function) ? "$" + arguments[0] : arguments[0];
  }

  const std::string spelt = absl::Substitute(notation, as_operand(arguments[0]),
                                             as_operand(arguments[1]), as_operand(arguments[2]));
  return "${" + spelt + "}";
}

}  // namespace pwc::el
