// These ask the clients of outside file systems whether data is there. Nothing here starts a
// program, so the scheduler's probe and a workflow's steps can each run the calls in their own way.

#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/process/tool_runner.h"
#include "runtime/scheduler/services.h"

namespace pwc::process {

using Uris = std::vector<std::string>;

struct Answer {
  std::string uri;
  scheduler::ProbeResult probe_result;
};

struct Inquiry;

// A query is one call of a client.
struct Query {
  Command command;
  Uris uris;

  // A listing that is cut short leaves some of the URIs to further queries.
  std::function<Inquiry(const Uris& uris, const ToolResult& result)> reader;

  Inquiry read(const ToolResult& result) const;
};

// Each URI that was asked about has an answer, or is in one query.
struct Inquiry {
  std::vector<Answer> answers;
  std::vector<Query> queries;

  void add(Inquiry other);

  void settle(std::string uri, bool is_there);

  // The first is for a look that may work next time, and the second for one that never can.
  void fail(const Uris& uris, const std::string& problem);
  void refuse(std::string uri, std::string reason);
};

// This is for data that is not on this host. The URIs of one query are on one server.
Inquiry inquire(const plan::Plan& plan, const Uris& uris);

// Each of these does the same through one client, and is given the URIs of one server.
Inquiry ask_hadoop(const plan::Plan& plan, const Uris& uris);
Inquiry ask_s3(const plan::Plan& plan, const Uris& uris);
Inquiry ask_gs(const plan::Plan& plan, const Uris& uris);
Inquiry ask_hcat(const plan::Plan& plan, const Uris& uris);

// The result is the scheme and the server, in their normal spelling.
std::string server_of(std::string_view uri);

// The key is the path in its normal spelling, without its first slash, as a bucket names an object.
std::string key_of(std::string_view uri);

// The command gets an environment in which the client's answer can be read.
Command client_command(std::vector<std::string> words, const std::vector<std::string>& arguments);

std::vector<Uris> in_batches(const Uris& uris, std::size_t batch_size);

// The lines come without their ends.
std::vector<std::string> lines_of(const std::string& text);

}  // namespace pwc::process
