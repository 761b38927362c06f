// Findings as data. Passes report them and never print.

#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/rule.h"
#include "compiler/source/span.h"

namespace pwc::source {
class Files;
}

namespace pwc::diagnostics {

// Evidence, at a place or without one, or the way to fix the problem.
struct Note {
  std::string message;
  source::Span span;
  bool is_help = false;
};

struct Diagnostic {
  const Rule* rule = nullptr;
  Severity severity = Severity::Error;

  // Names the problem in the user's terms.
  std::string message;

  source::Span span;

  // Shown beside the caret.
  std::string caret_label;

  std::vector<Note> notes;

  Diagnostic& label(std::string text);
  Diagnostic& note(source::Span place, std::string text);
  Diagnostic& note(std::string text);
  Diagnostic& help(std::string text);
};

class Diagnostics {
 public:
  // The reference stays valid.
  Diagnostic& report(const Rule& rule, source::Span span, std::string message);

  void add(Diagnostic finding) { found_.push_back(std::move(finding)); }

  bool has_errors() const;

  // In order of path and position. A finding reported again, with the same rule, place and
  // message, stands once.
  std::vector<Diagnostic> sorted(const source::Files& files) const;

 private:
  std::deque<Diagnostic> found_;
};

// Whether a file's text can be used. If it cannot, reports why.
bool check_usable(const source::Files& files, source::FileId file, Diagnostics& out);

}  // namespace pwc::diagnostics
