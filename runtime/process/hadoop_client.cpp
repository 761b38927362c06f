// Data is looked for through Hadoop's FileSystem shell. `-test -e` exits with 1 for an error too,
// and starts a JVM for each path. `-ls -d` lists each path that is there, and names each that is
// not.

#include <set>
#include <utility>

#include <absl/strings/match.h>

#include "runtime/plan/schemes.h"
#include "runtime/process/clients.h"
#include "runtime/support/escapes.h"
#include "runtime/support/uri.h"

namespace pwc::process {
namespace {

constexpr std::size_t hadoop_batch_size = 200;

// The shell takes a pattern. It knows schemes in lower case only, and takes a URI with no path for
// the home folder.
std::string hdfs_argument(const std::string& uri) {
  return support::scheme_of(uri) + "://" + std::string(support::split_uri(uri).server()) + "/" +
         support::glob_escaped(key_of(uri));
}

// The report holds what the shell has said about the paths of one server. They are known by their
// keys, since the shell spells the rest of a URI in its own way.
struct HadoopReport {
  std::set<std::string> listed;
  std::set<std::string> missing;

  // These are the rest of the shell's standard error, and whether that holds an error of its own.
  std::string other_errors;
  bool has_failure = false;

  explicit HadoopReport(const ToolResult& result) {
    // The last line of a shell that was killed may be the start of another path.
    if (result.exit_code) {
      for (const std::string& line : lines_of(result.output)) {
        read_entry(line);
      }
    }

    for (const std::string& line : lines_of(result.errors)) {
      if (line.starts_with("Usage: ")) {
        break;
      }
      read_error(line);
    }
  }

  // The path comes last, and may hold spaces. The columns before it differ between file systems.
  void read_entry(std::string_view line) {
    for (std::size_t space = line.find(' '); space != std::string_view::npos;
         space = line.find(' ', space + 1)) {
      const std::string_view rest = line.substr(space + 1);
      if (rest.starts_with('/') || support::is_uri(rest)) {
        listed.insert(key_of(rest));
        return;
      }
    }
  }

  void read_error(const std::string& line) {
    constexpr std::string_view opening = "ls: `";
    constexpr std::string_view closing = "': No such file or directory";

    if (line.starts_with(opening) && line.ends_with(closing)) {
      missing.insert(
          key_of(line.substr(opening.size(), line.size() - opening.size() - closing.size())));
    } else {
      other_errors += line + "\n";
      has_failure = has_failure || line.starts_with("ls: ") || line.starts_with("-ls: ");
    }
  }
};

Inquiry read_hadoop(const Uris& uris, const ToolResult& result) {
  const HadoopReport report(result);
  const bool has_all = result.exit_code == 0 && !report.has_failure && report.missing.empty();
  const std::string problem = result.ending + error_summary(report.other_errors);

  Inquiry inquiry;
  for (const std::string& uri : uris) {
    const std::string key = key_of(uri);

    if (has_all || report.listed.contains(key)) {
      inquiry.settle(uri, true);
    } else if (report.missing.contains(key) || (uris.size() == 1 && !report.missing.empty())) {
      inquiry.settle(uri, false);
    } else {
      inquiry.fail({uri}, problem);
    }
  }
  return inquiry;
}

}  // namespace

Inquiry ask_hadoop(const plan::Plan& plan, const Uris& uris) {
  // A colon in a name makes the shell give up on every path of the call.
  Uris plain;
  Uris with_colon;
  for (const std::string& uri : uris) {
    (absl::StrContains(key_of(uri), ':') ? with_colon : plain).push_back(uri);
  }

  Inquiry inquiry;
  for (const Uris& group : {plain, with_colon}) {
    for (Uris& batch : in_batches(group, hadoop_batch_size)) {
      Command command = client_command(program_words(plan, program_of(plan::DataClient::Hadoop)),
                                       {"dfs", "-ls", "-d"});
      for (const std::string& uri : batch) {
        command.words.push_back(hdfs_argument(uri));
      }
      inquiry.queries.push_back({std::move(command), std::move(batch), read_hadoop});
    }
  }
  return inquiry;
}

}  // namespace pwc::process
