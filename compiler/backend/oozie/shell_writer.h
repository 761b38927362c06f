// Texts and numbers are written as POSIX shell. Oozie's expression language cannot do arithmetic on
// a date or loop over a span, so a script gets only the run's date and works out the rest.

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "compiler/backend/common/context.h"
#include "runtime/plan/bounds.h"

namespace pwc::backend::oozie {

class ShellWriter {
 public:
  using Escape = std::string (*)(std::string_view);

  ShellWriter(plan::JobId job, const Context& context)
      : job_(job), context_(context), expressions_(context.program.plan().expressions) {}

  // The word expands to the text, with `escape` applied to its literal parts. Lines that set the
  // variables in it may be added first.
  std::string word(plan::TextId text, Escape escape = nullptr);

  void add_line(std::string_view line);

  // The lines that `body` adds go in a loop, if there is a span.
  void for_each(const std::optional<plan::Span>& span, const std::function<void()>& body);

  // The script gets the definition of this function from shell_functions.h.
  void use(const std::string& function) { functions_.insert(function); }

  // The script needs these variables in its environment.
  const std::set<std::string>& secrets() const { return secrets_; }

  std::string finish(std::string_view heading);

 private:
  std::string piece_word(const plan::Piece& piece, Escape escape);
  std::string secret_word(const plan::Call& called);
  std::string choice_variable(plan::Choice choice, Escape escape);
  std::string joined_variable(plan::Joined joined, Escape escape);
  std::string date_word(plan::NumberId day);

  // `arithmetic` gives what goes between `$((` and `))`, and `argument` gives the same as one word.
  std::string arithmetic(plan::NumberId number);
  std::string argument(plan::NumberId number);

  std::string operand(plan::NumberId number);
  std::string call(const std::string& function, const std::string& arguments);
  std::string table_arguments(const plan::Node& node);
  std::string zone_arguments(const plan::Node& node);

  plan::Bounds bounds(plan::NumberId number) const;

  plan::JobId job_;
  const Context& context_;
  const plan::Expressions& expressions_;

  std::string body_;
  std::size_t depth_ = 0;
  int variable_count_ = 0;

  // The innermost loop has this variable.
  std::string item_;

  bool reads_day_ = false;
  std::set<std::string> functions_;
  std::set<std::string> secrets_;

  // Each of these variables holds a list of numbers.
  std::map<std::string, std::string> lists_;
};

}  // namespace pwc::backend::oozie
