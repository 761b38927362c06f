// Findings are data. Passes report them and never print.

#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/fix.h"
#include "compiler/diagnostics/rule.h"
#include "compiler/source/location.h"

namespace pwc::diagnostics {

// A note gives evidence, at a place or without one, or the way to fix the problem.
struct Note {
  std::string message;
  source::Location location;
  bool is_help = false;
};

struct Diagnostic {
  const Rule* rule = nullptr;
  Severity severity = Severity::Error;

  // The message names the problem in the user's terms.
  std::string message;

  // `source::File::region` gives the lines and columns of its two ends.
  source::Location location;

  // The label is shown beside the caret.
  std::string caret_label;

  std::vector<Note> notes;

  // Each of these would do by itself.
  std::vector<Fix> fixes;

  // These are the settings that the help names.
  std::vector<SettingFix> settings;

  // If this is not empty, it tells the finding from all others, wherever its line moves.
  std::string fingerprint;

  Diagnostic& label(std::string text);
  Diagnostic& note(source::Location place, std::string text);
  Diagnostic& note(std::string text);
  Diagnostic& help(std::string text);

  // This adds a fix that replaces a text within the finding's location, or within another.
  Diagnostic& fix(std::string original, std::string replacement, Safety safety = Safety::Unsafe);
  Diagnostic& fix(source::Edit edit, Safety safety = Safety::Unsafe);

  // This adds the help "did you mean", and the fix that puts the one name for the other.
  Diagnostic& suggest(std::string written, std::string meant, Safety safety = Safety::Unsafe);

  Diagnostic& setting(SettingFix line);
};

class Diagnostics {
 public:
  // The reference stays valid.
  Diagnostic& report(const Rule& rule, source::Location location, std::string message);

  void add(Diagnostic finding) { found_.push_back(std::move(finding)); }

  // This adds what another collection has.
  void add_all(const Diagnostics& other) {
    found_.insert(found_.end(), other.found_.begin(), other.found_.end());
  }

  // This removes the findings, and gives them in the order in which they were reported.
  std::deque<Diagnostic> take() { return std::exchange(found_, {}); }

  std::size_t size() const { return found_.size(); }

  // The findings are in the order in which they were reported.
  Diagnostic& operator[](std::size_t index) { return found_[index]; }

  bool has_errors() const;

  // The findings are in order of path and position. One that is reported again, with the same rule,
  // place and message, stands once. Only the fixes that `narrow_fixes` can place are kept.
  std::vector<Diagnostic> sorted(const source::Files& files) const;

 private:
  std::deque<Diagnostic> found_;
};

// This says whether a name can stand in any source language as it is, with no escapes.
bool needs_no_escapes(std::string_view name);

// If a file's text cannot be used, the result is false and the reason is reported.
bool check_usable(const source::Files& files, source::FileId file, Diagnostics& out);

}  // namespace pwc::diagnostics
