#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/frontend/pbc/syntax/parse.h"

namespace pwc::frontend::pbc {

// Each distinct piece of code is parsed once a project.
const Parsed& parse_once(Machine& machine, const Code& code,
                         AfterMistake after = AfterMistake::Stop);

// The mistake is thrown as a Fatal, with the calls that led to it.
[[noreturn]] void fail_to_parse(Machine& machine, const diagnostics::Diagnostic& mistake);

// The code is that of a file. Its mistakes are reported, and the first is thrown unless the
// evaluation goes on after mistakes.
const ast::Tree& accept_tree(Machine& machine, const Parsed& parsed);

// An evaluation writes Ruby as the output of a template, or as a late `#{...}`. Where that code has
// a date inside a string, it stays one program for all dates.
class GeneratedCode {
 public:
  // `text` is what stands at `origin`, byte for byte.
  void copy(std::string text, source::Location origin);

  // `text` is something that the code at `origin` made.
  void insert(ir::Text text, source::Location origin);

  // If this is set, the code sees the variables of that frame, as a block in it would.
  std::shared_ptr<Frame> outer;

  // The result is the mistake, if there is one. The holes on which the parse depends are pinned.
  std::optional<diagnostics::Diagnostic> parse(Machine& machine);

  // This form is for the code of a whole file, whose mistakes are taken as by `accept_tree`.
  void parse_as_file(Machine& machine);

  // The code must have been parsed.
  std::shared_ptr<Frame> make_frame(Machine& machine, const Value& self,
                                    std::shared_ptr<const Nesting> nesting) const;

 private:
  struct Part {
    ir::Text text;
    source::Location origin;
    bool is_copy = false;
  };

  const Parsed& parse_with_holes(Machine& machine, AfterMistake after);
  Code write(Machine& machine);
  void write_text(Machine& machine, const ir::Text& text, std::string& out);

  std::vector<Part> parts_;
  std::vector<plan::Piece> opened_;
  std::vector<ir::Text> holes_;
  const ast::Tree* tree_ = nullptr;
};

// The code is parsed, and is run within its `outer` frame.
Value run_within(Machine& machine, GeneratedCode& code, const Value& self, Definee definee);

// The call's first argument is run as code, with the call's receiver as `self`. It sees the
// variables of the calling frame.
Value evaluate_string(Call& call, Definee definee);

}  // namespace pwc::frontend::pbc
