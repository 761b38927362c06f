// The console takes each request through the gate, to the page's files or a route of the API.

#pragma once

#include <map>
#include <string>

#include "runtime/console/access/gate.h"
#include "runtime/console/api/router.h"
#include "runtime/console/http/server.h"
#include "runtime/console/load/shared_answers.h"
#include "runtime/console/load/turns.h"

namespace pwc::console {

// Every response has these.
http::Headers security_headers();

class Console final : public http::Service {
 public:
  Console(operations::Context context, const access::Gate& gate, const api::Router& router);

  http::Admission admit(const http::Request& head) override;
  http::Response refuse(const std::exception& error) override;

 private:
  http::Admission admit_to_page(const http::Request& head) const;
  http::Admission admit_to_route(const http::Request& head);

  // A request has been admitted to this route, for this caller.
  struct Ticket {
    api::Router::Match match;
    access::Identity caller;
  };

  http::Response answer(const Ticket& ticket, const http::Request& request);
  api::Call call_of(const Ticket& ticket, const http::Request& request) const;
  load::SharedAnswers::Computed compute(const api::Route& route, const api::Call& call);

  const operations::Context context_;
  const access::Gate& gate_;
  const api::Router& router_;

  std::map<std::string, http::PreparedResponse, std::less<>> files_;
  load::SharedAnswers shared_answers_;

  // Each request that is at work or waits holds a connection, and some are left for the others.
  load::Turns requests_{
      {.in_all = 384, .for_each_caller = 256, .patience = std::chrono::seconds(0)}};

  // A change may wait long for a lock or a runtime, and a view may take long to compute. Neither
  // holds up the other, or a live log.
  load::Turns views_{{.in_all = 4, .for_each_caller = 3, .patience = std::chrono::seconds(60)}};
  load::Turns live_reads_{
      {.in_all = 4, .for_each_caller = 3, .patience = std::chrono::seconds(60)}};
  load::Turns changes_{{.in_all = 8, .for_each_caller = 6, .patience = std::chrono::seconds(60)}};
};

}  // namespace pwc::console
