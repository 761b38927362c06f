#include "compiler/frontend/pbc/interpreter/generated_code.h"

#include <algorithm>
#include <cctype>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/interpreter/run.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/session.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::int64_t steps_to_start_parsing = 200;

bool is_inert(Machine& machine, const plan::Piece& hole);

// This tells whether the byte means just itself in every kind of literal.
bool is_inert_byte(unsigned char byte) {
  return byte >= 0x80 || std::isalnum(byte) != 0 || byte == '_' || byte == '-' || byte == ',' ||
         byte == '.' || byte == ':' || byte == '=';
}

bool is_inert(Machine& machine, plan::TextId id) {
  const ir::Text text = machine.texts().load(id);
  return text.literals().all_of(is_inert_byte) &&
         std::ranges::all_of(text.holes(),
                             [&](const auto& hole) { return is_inert(machine, hole.piece); });
}

bool is_inert(Machine& machine, const plan::Piece& hole) {
  const plan::Expressions& expressions = machine.algebra().expressions();

  if (const auto* choice = std::get_if<plan::Choice>(&hole)) {
    machine.spend(std::ssize(expressions.options[choice->options]));
    return std::ranges::all_of(expressions.options[choice->options],
                               [&](plan::TextId option) { return is_inert(machine, option); });
  }
  if (const auto* join = std::get_if<plan::Joined>(&hole)) {
    return std::ranges::all_of(expressions.strings[join->separator], is_inert_byte) &&
           is_inert(machine, join->item);
  }

  // A secret is never read as code, whatever it holds.
  const auto* digits = std::get_if<plan::Digits>(&hole);
  return digits == nullptr || digits->pad == '0';
}

std::string key_of(const Code& code) {
  std::string key = code.text + (code.has_holes ? '\1' : '\0');

  for (const Segment& segment : code.segments) {
    key += fmt::format("{} {} {} {};", segment.offset, support::index_of(segment.origin.file),
                       segment.origin.begin, segment.origin.end);
  }
  for (const std::string& local : code.locals) {
    key += local + ";";
  }
  for (const std::vector<std::string>& scope : code.outer_locals) {
    key += "|" + absl::StrJoin(scope, ";");
  }
  return key;
}

diagnostics::Diagnostic with_callers(Machine& machine, diagnostics::Diagnostic mistake) {
  const diagnostics::Diagnostic traced = machine.finding(*mistake.rule, mistake.location, "");
  mistake.notes.insert(mistake.notes.end(), traced.notes.begin(), traced.notes.end());
  return mistake;
}

}  // namespace

const Parsed& parse_once(Machine& machine, const Code& code, AfterMistake after) {
  machine.spend(std::ssize(code.text) / Budget::units_per_step + std::ssize(code.segments));

  const auto [entry, is_new] =
      machine.session().parsed.try_emplace(key_of(code) + (after == AfterMistake::GoOn ? "+" : ""));
  if (is_new) {
    entry->second =
        machine.session().shared->parsed.get(entry->first, [&] { return pbc::parse(code, after); });

    // The tree is kept, so this also bounds the memory that generated code takes.
    machine.session().tabulator.budget().spend(steps_to_start_parsing +
                                               Budget::units_per_step * std::ssize(code.text));
  }
  return *entry->second;
}

void fail_to_parse(Machine& machine, const diagnostics::Diagnostic& mistake) {
  throw Fatal{with_callers(machine, mistake)};
}

const ast::Tree& accept_tree(Machine& machine, const Parsed& parsed) {
  if (const auto* mistake = std::get_if<diagnostics::Diagnostic>(&parsed)) {
    fail_to_parse(machine, *mistake);
  }

  const ast::Tree& tree = *std::get<std::unique_ptr<ast::Tree>>(parsed);
  for (const diagnostics::Diagnostic& mistake : tree.mistakes) {
    machine.spend(steps_to_start_parsing);
    if (mistake.severity == diagnostics::Severity::Error) {
      report_and_go_on(machine, with_callers(machine, mistake));
    } else {
      machine.findings.push_back(with_callers(machine, mistake));
    }
  }
  return tree;
}

void GeneratedCode::copy(std::string text, source::Location origin) {
  parts_.push_back({std::move(text), origin, true});
}

void GeneratedCode::insert(ir::Text text, source::Location origin) {
  parts_.push_back({std::move(text), origin, false});
}

std::optional<diagnostics::Diagnostic> GeneratedCode::parse(Machine& machine) {
  const Parsed& parsed = parse_with_holes(machine, AfterMistake::Stop);
  if (const auto* mistake = std::get_if<diagnostics::Diagnostic>(&parsed)) {
    return *mistake;
  }

  tree_ = &accept_tree(machine, parsed);
  return std::nullopt;
}

void GeneratedCode::parse_as_file(Machine& machine) {
  tree_ = &accept_tree(machine, parse_with_holes(machine, AfterMistake::GoOn));
}

const Parsed& GeneratedCode::parse_with_holes(Machine& machine, AfterMistake after) {
  while (true) {
    const Parsed& parsed = parse_once(machine, write(machine), after);

    const auto* hole = std::get_if<BareHole>(&parsed);
    if (hole == nullptr) {
      return parsed;
    }
    opened_.push_back(holes_.at(hole->index).holes().front().piece);
  }
}

std::shared_ptr<Frame> GeneratedCode::make_frame(Machine& machine, const Value& self,
                                                 std::shared_ptr<const Nesting> nesting) const {
  std::shared_ptr<Frame> frame = pbc::make_frame(machine, tree_->top, self, std::move(nesting));
  frame->outer = outer;
  frame->holes = std::make_shared<const std::vector<ir::Text>>(holes_);
  return frame;
}

Code GeneratedCode::write(Machine& machine) {
  holes_.clear();

  Code code;
  for (const Frame* scope = outer.get(); scope != nullptr; scope = scope->outer.get()) {
    code.outer_locals.push_back(scope->function->locals);
    machine.spend(1 + std::ssize(scope->slots));
  }

  for (const Part& part : parts_) {
    const auto offset = static_cast<std::uint32_t>(code.text.size());
    write_text(machine, part.text, code.text);
    machine.reserve_bytes(code.text.size(), 0);

    if (code.text.size() > offset) {
      code.segments.push_back({offset, part.origin, part.is_copy});
    }
  }

  if (code.segments.empty()) {
    code.segments.push_back({0, machine.place, false});
  }
  code.has_holes = !holes_.empty();
  return code;
}

void GeneratedCode::write_text(Machine& machine, const ir::Text& text, std::string& out) {
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    out += text.literal_before(index);

    const plan::Piece& hole = text.holes()[index].piece;
    const bool can_stay = !out.ends_with('\\') && holes_.size() < max_holes &&
                          std::ranges::find(opened_, hole) == opened_.end() &&
                          is_inert(machine, hole);
    if (can_stay) {
      out += hole_marker(holes_.size());
      holes_.emplace_back().append_hole(hole);
    } else {
      write_text(machine, open_hole(machine.witness(), hole), out);
    }
  }
  out += text.literal_before(text.holes().size());
}

Value run_within(Machine& machine, GeneratedCode& code, const Value& self, Definee definee) {
  if (const std::optional<diagnostics::Diagnostic> mistake = code.parse(machine)) {
    fail_to_parse(machine, *mistake);
  }

  const std::shared_ptr<Frame> frame = code.make_frame(machine, self, code.outer->nesting);
  frame->definee = definee;
  frame->block = code.outer->home->block;
  return run_frame(machine, *frame);
}

Value evaluate_string(Call& call, Definee definee) {
  Machine& machine = call.machine;

  GeneratedCode code;
  code.insert(call.text(0), machine.place);
  code.outer = machine.state.frame->shared_from_this();
  return run_within(machine, code, call.self, definee);
}

}  // namespace pwc::frontend::pbc
