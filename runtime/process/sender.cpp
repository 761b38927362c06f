#include "runtime/process/sender.h"

#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/support/uri.h"

namespace pwc::process {
namespace {

// The text becomes a value in curl's configuration syntax.
std::string curl_string(const std::string& text) {
  return '"' +
         absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}}) +
         '"';
}

}  // namespace

std::string Sender::reveal(const plan::Plan& plan, plan::TextId text) {
  el::RunFacts facts;
  redactor_.reveal_in(facts);
  return plan::render(plan.expressions, text, {.facts = &facts});
}

void Sender::mail(const plan::Plan& plan, const Mail& mail, OnEnd on_end) {
  if (!mail.is_addressed()) {
    refuse("it has no address, or one with a control character", std::move(on_end));
    return;
  }
  pipe(sendmail_words(plan, mail), compose(mail), std::move(on_end));
}

// The address may be a secret, so it goes through the input and never shows in a list of processes.
void Sender::post(const plan::Plan& plan, const std::string& url, const std::string& json,
                  int retries, OnEnd on_end) {
  std::vector<std::string> words = program_words(plan, "curl");
  words.insert(words.end(), {"--silent", "--show-error", "--fail", "--globoff", "--proto",
                             "=http,https", "--max-time", "15", "--retry", std::to_string(retries),
                             "--header", "Content-Type: application/json", "--output", "/dev/null",
                             "--write-out", "%{http_code}", "--config", "-"});

  // A redirect is no failure to curl. It is not followed, since it often leads to a login page,
  // which would take the post and drop it.
  auto on_result = [this, on_end = std::move(on_end)](const ToolResult& result) {
    if (result.exit_code == 0 && result.output.starts_with('3')) {
      on_end(
          fmt::format("the server answered with the redirect {}; use the address that it leads to",
                      result.output));
    } else {
      on_end(problem_of(result));
    }
  };

  tools_.run({support::split_uri(url).origin,
              {std::move(words)},
              fmt::format("url = {}\ndata-raw = {}\n", curl_string(url), curl_string(json)),
              std::move(on_result)});
}

void Sender::pipe(std::vector<std::string> words, std::string input, OnEnd on_end) {
  std::string program = words.front();

  tools_.run({std::move(program),
              {std::move(words)},
              std::move(input),
              [this, on_end = std::move(on_end)](const ToolResult& result) {
                on_end(problem_of(result));
              }});
}

void Sender::refuse(std::string problem, OnEnd on_end) {
  ++refusals_;
  loop_.after({}, [this, problem = std::move(problem), on_end = std::move(on_end)] {
    --refusals_;
    on_end(problem);
  });
}

// The errors are redacted before they are shortened, which could cut a secret in two.
std::string Sender::problem_of(const ToolResult& result) const {
  if (result.exit_code == 0) {
    return "";
  }
  if (result.ending.empty()) {
    return redactor_.redact(result.problem);
  }
  return redactor_.redact(result.ending) + error_summary(redactor_.redact(result.errors));
}

}  // namespace pwc::process
