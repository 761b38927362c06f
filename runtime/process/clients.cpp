#include "runtime/process/clients.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/plan/schemes.h"
#include "runtime/support/uri.h"

namespace pwc::process {
namespace {

// A project's own probe answers as `test -e` does.
Inquiry read_probe(const Uris& uris, const ToolResult& result) {
  Inquiry inquiry;
  if (const int code = result.exit_code.value_or(-1); code == 0 || code == 1) {
    inquiry.settle(uris.front(), code == 0);
  } else {
    inquiry.fail(uris, result.problem);
  }
  return inquiry;
}

Inquiry ask_probe(const std::vector<std::string>& words, const Uris& uris) {
  Inquiry inquiry;
  for (const std::string& uri : uris) {
    Command command{words};
    command.words.push_back(uri);
    inquiry.queries.push_back({std::move(command), {uri}, read_probe});
  }
  return inquiry;
}

Inquiry ask_client(const plan::Plan& plan, plan::DataClient client, const Uris& uris) {
  switch (client) {
    case plan::DataClient::Hadoop:
      return ask_hadoop(plan, uris);
    case plan::DataClient::S3:
      return ask_s3(plan, uris);
    case plan::DataClient::Gs:
      return ask_gs(plan, uris);
    case plan::DataClient::Hcat:
      break;
  }
  return ask_hcat(plan, uris);
}

}  // namespace

Inquiry Query::read(const ToolResult& result) const {
  if (result.has_started) {
    return reader(uris, result);
  }

  Inquiry inquiry;
  if (result.lacks_program) {
    for (const std::string& uri : uris) {
      inquiry.refuse(uri, result.problem + "; install it, or give the data a mount");
    }
  } else {
    inquiry.fail(uris, result.problem);
  }
  return inquiry;
}

void Inquiry::add(Inquiry other) {
  std::ranges::move(other.answers, std::back_inserter(answers));
  std::ranges::move(other.queries, std::back_inserter(queries));
}

void Inquiry::settle(std::string uri, bool is_there) {
  using Kind = scheduler::ProbeResult::Kind;
  answers.push_back({std::move(uri), {is_there ? Kind::Present : Kind::Missing}});
}

void Inquiry::fail(const Uris& uris, const std::string& problem) {
  for (const std::string& uri : uris) {
    answers.push_back({uri, {scheduler::ProbeResult::Kind::Failed, problem}});
  }
}

void Inquiry::refuse(std::string uri, std::string reason) {
  answers.push_back(
      {std::move(uri), {scheduler::ProbeResult::Kind::Impossible, std::move(reason)}});
}

Inquiry inquire(const plan::Plan& plan, const Uris& uris) {
  Inquiry inquiry;

  // The URIs are grouped by scheme and server as they are written, which is how a client gets them.
  std::map<std::pair<std::string, std::string>, Uris> groups;

  for (const std::string& uri : uris) {
    const std::string scheme = support::scheme_of(uri);

    if (find_command(plan.probes, scheme) == nullptr &&
        std::ranges::any_of(uri, absl::ascii_iscntrl)) {
      inquiry.refuse(uri, "it holds a control character, which no client's listing can show");
    } else {
      groups[{scheme, std::string(support::split_uri(uri).server())}].push_back(uri);
    }
  }

  for (const auto& [origin, group] : groups) {
    const std::string& scheme = origin.first;

    if (const std::vector<std::string>* probe = find_command(plan.probes, scheme)) {
      inquiry.add(ask_probe(*probe, group));
    } else if (const std::optional<plan::DataClient> client = plan::client_of(scheme)) {
      inquiry.add(ask_client(plan, *client, group));
    } else {
      for (const std::string& uri : group) {
        inquiry.refuse(uri, fmt::format("nothing looks for `{}:` data; give it a mount, or a "
                                        "command under [probes] in pwc.toml",
                                        scheme));
      }
    }
  }
  return inquiry;
}

std::string server_of(std::string_view uri) {
  return support::split_uri(support::normal_uri(uri)).origin;
}

std::string key_of(std::string_view uri) {
  return support::normal_uri("/" + support::split_uri(uri).path).substr(1);
}

// In the locale that cron gives, Java reads each byte that is not ASCII as a question mark. A
// warning of Python's would look like an error of the client.
Command client_command(std::vector<std::string> words, const std::vector<std::string>& arguments) {
  words.insert(words.end(), arguments.begin(), arguments.end());
  return {std::move(words), {"LC_ALL=C.UTF-8", "PYTHONWARNINGS=ignore"}};
}

std::vector<Uris> in_batches(const Uris& uris, std::size_t batch_size) {
  std::vector<Uris> batches;
  for (const std::string& uri : uris) {
    if (batches.empty() || batches.back().size() == batch_size) {
      batches.emplace_back();
    }
    batches.back().push_back(uri);
  }
  return batches;
}

std::vector<std::string> lines_of(const std::string& text) {
  return absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipEmpty());
}

}  // namespace pwc::process
