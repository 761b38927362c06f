#include <optional>
#include <vector>

#include "compiler/frontend/pbc/builtins/text/directive.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace formatting {

// A cursor walks a format string, which may itself have holes.
class Cursor {
 public:
  Cursor(Machine& machine, const ir::Text& format)
      : machine_(machine), format_(format), pending_(format.literal_before(0)) {}

  // What stands before the next `%` is copied, and the result says whether there is one.
  bool copy_to_directive(ir::Text& out) {
    while (true) {
      const std::size_t percent = pending_.find('%', position_);
      grow(machine_, out, pending_.substr(position_, percent - position_));
      if (percent != std::string::npos) {
        position_ = percent + 1;
        return true;
      }
      if (next_hole_ == format_.holes().size()) {
        return false;
      }

      const ir::Text hole = hole_text(format_, next_hole_);
      const bool is_inert = !may_contain(machine_, hole, "%");
      grow(machine_, out, is_inert ? hole : "");
      pass_hole(is_inert ? "" : machine_.witness().pin(hole));
    }
  }

  // A hole within a directive is pinned.
  std::optional<char> peek() {
    while (position_ == pending_.size() && next_hole_ < format_.holes().size()) {
      pass_hole(machine_.witness().pin(hole_text(format_, next_hole_)));
    }
    return position_ < pending_.size() ? std::optional(pending_[position_]) : std::nullopt;
  }

  char take() { return pending_[position_++]; }

  bool accept(char character) {
    const bool is_next = peek() == character;
    position_ += is_next ? 1 : 0;
    return is_next;
  }

 private:
  void pass_hole(const std::string& contents) {
    pending_ = contents + std::string(format_.literal_before(++next_hole_));
    position_ = 0;
  }

  Machine& machine_;

  // The format is copied, since `to_s` of an argument can change the string.
  ir::Text format_;

  std::string pending_;
  std::size_t position_ = 0;
  std::size_t next_hole_ = 0;
};

class Formatter {
 public:
  Formatter(Machine& machine, const ir::Text& format, std::vector<Value> arguments)
      : machine_(machine), cursor_(machine, format), arguments_(std::move(arguments)) {
    // The copies last while the arguments' `to_s` runs, which can call `format` in turn.
    machine.reserve_bytes(format.bytes(), 2 * format.bytes());
    machine.reserve_elements(arguments_.size(), arguments_.size());
  }

  String& run() {
    ir::Text out;
    while (cursor_.copy_to_directive(out)) {
      grow(machine_, out, cursor_.accept('%') ? "%" : expand_directive());
    }
    return machine_.string(std::move(out));
  }

 private:
  ir::Text expand_directive() {
    if (!cursor_.peek()) {
      raise("incomplete format specifier; use %% (double %) instead");
    }

    Directive directive;
    std::optional<Value> value;
    while (take_modifier(directive, value)) {
      machine_.spend(1);
    }

    if (cursor_.accept('{')) {
      return apply_directive(machine_, directive, named('{', '}'));
    }

    directive.conversion = take_conversion();
    return apply_directive(machine_, directive, value ? *value : next_argument());
  }

  bool take_modifier(Directive& directive, std::optional<Value>& value) {
    const char next = cursor_.peek().value_or('\0');

    if (std::string_view("-+ 0#").find(next) != std::string::npos) {
      if (directive.width != 0 || directive.precision) {
        raise(directive.width != 0 ? "flag after width" : "flag after precision");
      }
      directive.flags += cursor_.take();
    } else if (unicode::is_digit(next) || next == '*') {
      take_width_or_position(directive, value);
    } else if (cursor_.accept('.')) {
      const std::int64_t precision = take_count();
      directive.precision = precision < 0 ? std::nullopt : std::optional(precision);
    } else if (cursor_.accept('<')) {
      value = named('<', '>');
    } else {
      return false;
    }
    return true;
  }

  void take_width_or_position(Directive& directive, std::optional<Value>& value) {
    const std::int64_t count = take_count();
    if (cursor_.accept('$')) {
      value = numbered(count);
      return;
    }

    directive.flags += count < 0 ? "-" : "";
    directive.width = std::abs(count);
  }

  char take_conversion() {
    if (!cursor_.peek()) {
      raise("incomplete format specifier; use %% (double %) instead");
    }

    const char conversion = cursor_.take();
    if (conversion == '%') {
      raise("invalid format character - %");
    }
    if (std::string_view("spcdiuxXobBeEfgGaA").find(conversion) == std::string::npos) {
      const bool is_shown = conversion >= ' ' && conversion <= '~';
      raise("malformed format string" + (is_shown ? std::string(" - %") + conversion : ""));
    }
    return conversion;
  }

  // A count is written in digits, or as `*` for an argument.
  std::int64_t take_count() {
    if (!cursor_.accept('*')) {
      return take_digits();
    }

    const std::int64_t position = take_digits();
    const Value value = cursor_.accept('$') ? numbered(position) : next_argument();

    const std::int64_t count = machine_.witness().pin(expect_number(machine_, value));
    if (count < -INT32_MAX || count > INT32_MAX) {
      raise("width too big");
    }
    return count;
  }

  std::int64_t take_digits() {
    std::int64_t number = 0;
    while (unicode::is_digit(cursor_.peek().value_or('\0'))) {
      number = number * 10 + (cursor_.take() - '0');
      if (number > INT32_MAX) {
        raise("width too big");
      }
    }
    return number;
  }

  Value next_argument() {
    use_style("unnumbered", "unnumbered(" + std::to_string(used_ + 1) + ") mixed with ");
    return argument(++used_);
  }

  Value numbered(std::int64_t position) {
    use_style("numbered", "numbered(" + std::to_string(position) + ") after ");
    return argument(position);
  }

  Value argument(std::int64_t position) {
    if (position < 1 || position > std::ssize(arguments_)) {
      raise("too few arguments");
    }
    return arguments_[position - 1];
  }

  Value named(char opening, char closing) {
    std::string name;
    while (!cursor_.accept(closing)) {
      if (!cursor_.peek()) {
        raise("malformed name - unmatched parenthesis");
      }
      name += cursor_.take();
    }

    const std::string written = opening + name + closing;
    use_style("named", "named" + written + " after ");

    const Hash* hash = arguments_.size() == 1 ? arguments_.front().as<Hash>() : nullptr;
    if (hash == nullptr) {
      raise("one hash required");
    }

    const Value key = machine_.symbol(name);
    if (const std::optional<Value> found = hash->find(machine_, key)) {
      return *found;
    }

    const Value fallback = machine_.send(arguments_.front(), "[]", {key});
    if (fallback.is_nil()) {
      machine_.raise("KeyError", "key" + written + " not found");
    }
    return fallback;
  }

  // One format string refers to its arguments in one way.
  void use_style(std::string_view style, const std::string& complaint) {
    if (!style_.empty() && style_ != style) {
      raise(complaint + std::string(style_) + (used_ > 0 ? "(" + std::to_string(used_) + ")" : ""));
    }
    style_ = style;
  }

  [[noreturn]] void raise(const std::string& message) { machine_.raise("ArgumentError", message); }

  Machine& machine_;
  Cursor cursor_;
  std::vector<Value> arguments_;
  std::string_view style_;
  std::int64_t used_ = 0;
};

Value format(Call& call) {
  if (call.size() == 0) {
    call.machine.raise("ArgumentError", "too few arguments");
  }
  return Formatter(call.machine, call.text(0), {call.arguments.begin() + 1, call.arguments.end()})
      .run();
}

Value format_self(Call& call) {
  const std::vector<Value>& arguments =
      call[0].is<Array>() ? call.array(0).items(call.machine) : call.arguments;
  return Formatter(call.machine, self_text(call), arguments).run();
}

void add_tables(Library& library) {
  library.define_module("Kernel").methods.add({{"format sprintf", format, {0, Arity::any}}});
  library.define_class("String").methods.add({{"%", format_self, 1}});
}

}  // namespace formatting
}  // namespace

void add_formatting(Library& library) {
  formatting::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
