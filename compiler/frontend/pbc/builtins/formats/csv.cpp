#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/formats/csv_reader.h"
#include "compiler/frontend/pbc/builtins/formats/csv_rows.h"
#include "compiler/frontend/pbc/builtins/formats/methods.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace csv {

// The options.

constexpr auto plain_options = std::to_array<std::pair<std::string_view, Value CsvOptions::*>>({
    {"headers", &CsvOptions::headers},
    {"return_headers", &CsvOptions::return_headers},
    {"converters", &CsvOptions::converters},
    {"header_converters", &CsvOptions::header_converters},
    {"skip_blanks", &CsvOptions::skip_blanks},
    {"skip_lines", &CsvOptions::skip_lines},
    {"nil_value", &CsvOptions::nil_value},
    {"encoding", &CsvOptions::encoding},
    {"external_encoding", &CsvOptions::encoding},
    {"row_sep", &CsvOptions::row_separator},
    {"force_quotes", &CsvOptions::force_quotes},
    {"write_headers", &CsvOptions::write_headers},
});

constexpr auto refused_options = std::to_array<std::string_view>(
    {"field_size_limit", "internal_encoding", "liberal_parsing", "quote_char", "strip",
     "unconverted_fields", "write_converters", "write_empty_value", "write_nil_value"});

// The result is false for an option that is not the dialect's, or that pwc cannot take.
bool set_in_dialect(Machine& machine, Dialect& dialect, const std::string& name,
                    const Value& value) {
  if (name == "col_sep" || name == "quote_char") {
    const std::string text = machine.witness().pin(to_text(machine, value));
    if (name == "col_sep" && text.empty()) {
      machine.raise("ArgumentError", ":col_sep must be 1 or more characters: \"\"");
    }

    (name == "col_sep" ? dialect.separator : dialect.quote) = text;
    return dialect.quote.size() <= 1;
  }

  if ((name == "strip" || name == "liberal_parsing") && !value.is<Object>()) {
    (name == "strip" ? dialect.strips : dialect.is_liberal) = value.is_truthy();
    return true;
  }
  return false;
}

void set_option(Machine& machine, CsvOptions& options, const std::string& name,
                const Value& value) {
  const auto* plain =
      std::ranges::find(plain_options, name, [](const auto& row) { return row.first; });

  if (plain != plain_options.end()) {
    options.*plain->second = value;
  } else if (name == "empty_value") {
    options.empty_value = value;
  } else if (name == "quote_empty") {
    options.quotes_empty = value.is_truthy();
  } else if (set_in_dialect(machine, options.dialect, name, value)) {
    return;
  } else if (std::ranges::count(refused_options, name) == 0) {
    machine.raise("ArgumentError", "unknown keyword: :" + name);
  } else if (value.is_truthy()) {
    machine.refuse(fmt::format("pwc does not have this value of the CSV option `{}`", name));
  }
}

CsvOptions take_options(Call& call, CsvOptions options = {}) {
  if (call.has_keywords) {
    for (const Hash::Entry& entry : std::vector(call.hash(call.size() - 1).entries())) {
      set_option(call.machine, options, expect_word(call.machine, entry.key), entry.value);
    }
    call.arguments.pop_back();
    call.has_keywords = false;
  }
  return options;
}

// Reading.

struct OpenCsv final : Object {
  OpenCsv(Machine& machine, const String& text, const CsvOptions& its_options)
      : options(its_options), reader(machine, text, its_options) {}

  std::string_view class_name() const override { return "CSV"; }

  CsvOptions options;
  CsvReader reader;

  // Only the CSV of `generate` is written to.
  String* output = nullptr;
};

OpenCsv& open_text(Machine& machine, const String& text, const CsvOptions& options) {
  if (options.row_separator.is<String>()) {
    const std::string end = expect_word(machine, options.row_separator);
    if (end != "\n" && end != "\r\n" && end != "\r") {
      machine.refuse("pwc reads only CSV whose rows are lines", "use `split`");
    }
  }
  return machine.make<OpenCsv>(machine, text, options);
}

OpenCsv& open_string(Call& call) {
  const CsvOptions options = take_options(call);
  if (call[0].is_nil()) {
    call.machine.raise("ArgumentError", "Cannot parse nil as CSV");
  }
  return open_text(call.machine, files::expect_readable(call.machine, call[0]), options);
}

OpenCsv& open_file(Call& call, const CsvOptions& defaults = {}) {
  Machine& machine = call.machine;
  const CsvOptions options = take_options(call, defaults);
  return open_text(machine, files::read_in_mode(machine, call[0], call[1], options.encoding),
                   options);
}

Value next_row(Machine& machine, OpenCsv& source) {
  machine.will_change(source);
  return source.reader.next();
}

Value all_rows(Machine& machine, OpenCsv& source) {
  std::vector<Value> rows;
  for (Value row = next_row(machine, source); !row.is_nil(); row = next_row(machine, source)) {
    machine.reserve_elements(rows.size() + 1, 0);
    rows.push_back(row);
  }

  const Value all = machine.array(std::move(rows));
  return source.options.headers.is_truthy() ? make_table(machine, all, source.reader.headers())
                                            : all;
}

Value yield_rows(const Call& call, OpenCsv& source) {
  for (Value row = next_row(call.machine, source); !row.is_nil();
       row = next_row(call.machine, source)) {
    call.yield_for_effect({row});
  }
  return {};
}

Value create(Call& call) {
  return open_string(call);
}

Value parse(Call& call) {
  OpenCsv& source = open_string(call);
  return call.block != nullptr ? yield_rows(call, source) : all_rows(call.machine, source);
}

Value parse_line(Call& call) {
  return next_row(call.machine, open_string(call));
}

Value open(Call& call) {
  OpenCsv& source = open_file(call);
  return call.block != nullptr ? call.yield({source}) : source;
}

Value read_file(Call& call) {
  return all_rows(call.machine, open_file(call));
}

Value each_row_of(Call& call) {
  return yield_rows(call, open_file(call));
}

Value read_table(Call& call) {
  Machine& machine = call.machine;
  return all_rows(machine, open_file(call, {.headers = true,
                                            .converters = machine.symbol("numeric"),
                                            .header_converters = machine.symbol("symbol")}));
}

Value shift(Call& call) {
  return next_row(call.machine, call.receiver<OpenCsv>());
}

Value read(Call& call) {
  return all_rows(call.machine, call.receiver<OpenCsv>());
}

Value each(Call& call) {
  return yield_rows(call, call.receiver<OpenCsv>());
}

Value headers(Call& call) {
  const OpenCsv& source = call.receiver<OpenCsv>();
  if (source.reader.headers().is_nil()) {
    return source.options.headers.is_truthy() ? source.options.headers : Value();
  }
  return call.machine.send(source.reader.headers(), "dup");
}

Value line_number(Call& call) {
  return call.receiver<OpenCsv>().reader.line_number();
}

Value close(Call& /*call*/) {
  return {};
}

// Writing.

ir::Text field_text(Machine& machine, const Value& field, const CsvOptions& options) {
  expect_set(machine, field);
  const std::string& quote = options.dialect.quote;
  const std::string special = "\r\n" + options.dialect.separator + quote;

  const files::MarkedText text(machine, to_text(machine, field), special);
  const bool is_empty = !field.is_nil() && text.bytes().empty() && options.quotes_empty;
  const bool is_plain = text.bytes().find_first_of(special) == std::string::npos;

  if (quote.empty() || (is_plain && !is_empty && !options.force_quotes.is_truthy())) {
    return text.restored(text.bytes());
  }
  return text.restored(quote + absl::StrReplaceAll(text.bytes(), {{quote, quote + quote}}) + quote);
}

ir::Text line_of(Machine& machine, const Value& row, const CsvOptions& options) {
  if (options.force_quotes.is<Array>()) {
    machine.refuse("pwc's `force_quotes` takes no list of columns", "pass `force_quotes: true`");
  }

  Value fields = row;
  if (row.is<Hash>() && options.headers.is<Array>()) {
    fields = machine.send(row, "values_at", options.headers.as<Array>()->items(machine));
  } else if (machine.responds_to(row, "fields")) {
    fields = machine.send(row, "fields");
  }

  ir::Text line;
  std::string_view separator;
  for (const Value& field : std::vector(expect_array(machine, fields).items(machine))) {
    line.append_literal(std::exchange(separator, options.dialect.separator));
    strings::grow(machine, line, field_text(machine, field, options));
  }
  return line +
         (options.row_separator.is<String>() ? to_text(machine, options.row_separator) : "\n");
}

Value generate_line(Call& call) {
  const CsvOptions options = take_options(call);
  return call.machine.string(line_of(call.machine, call[0], options));
}

Value add_row(Call& call) {
  Machine& machine = call.machine;
  const OpenCsv& target = call.receiver<OpenCsv>();

  if (target.output == nullptr) {
    machine.refuse("pwc writes CSV only within `CSV.generate`");
  }
  machine.send(*target.output, "<<", {machine.string(line_of(machine, call[0], target.options))});
  return call.self;
}

Value generate(Call& call) {
  Machine& machine = call.machine;
  const CsvOptions options = take_options(call);
  if (options.headers.is_truthy() && !options.headers.is<Array>()) {
    machine.refuse("pwc's `CSV.generate` takes only an Array for `headers`",
                   "write the headers as the first row");
  }

  auto& target = machine.make<OpenCsv>(machine, machine.string(""), options);
  target.output = call[0].is<String>() ? call[0].as<String>() : &machine.string("");

  if (options.write_headers.is_truthy() && options.headers.is_truthy()) {
    machine.send(target, "<<", {options.headers});
  }
  call.yield({target});
  return *target.output;
}

// `Array#to_csv` and `String#parse_csv` pass their receiver on.
Value with_receiver(Call& call) {
  Call inner = forwarded(call, call.machine.builtin_class("CSV"),
                         call.name == "to_csv" ? "generate_line" : "parse_line");
  inner.arguments.insert(inner.arguments.begin(), call.self);
  return call.machine.send(inner);
}

}  // namespace csv
}  // namespace

void add_csv(Library& library) {
  BuiltinClass& type = library.define_class("CSV");
  type.includes.emplace_back("Enumerable");

  type.class_methods.add({
      {"new", csv::create, {1, 2}},
      {"parse", csv::parse, {1, 2}},
      {"parse_line", csv::parse_line, {1, 2}},
      {"open", csv::open, {1, 3}},
      {"read readlines", csv::read_file, {1, 2}},
      {"foreach", csv::each_row_of, {1, 3}, Trait::Iterates},
      {"table", csv::read_table, {1, 2}},
      {"generate", csv::generate, {0, 2}},
      {"generate_line", csv::generate_line, {1, 2}},
  });
  type.class_methods.refuse("filter instance", "use `CSV.parse` and `CSV.generate`");

  type.methods.add({
      {"shift gets readline", csv::shift, 0},
      {"read readlines", csv::read, 0},
      {"each", csv::each, 0, Trait::Iterates},
      {"headers", csv::headers, 0},
      {"lineno", csv::line_number, 0},
      {"close", csv::close, 0},
      {"<< add_row puts", csv::add_row, 1},
  });
  type.methods.refuse("clone convert dup eof eof? header_convert header_row? line rewind string",
                      "pass the options when the CSV is opened, and use `shift` or `read`");

  library.define_class("Array").methods.add({{"to_csv", csv::with_receiver, {0, 1}}});
  library.define_class("String").methods.add({{"parse_csv", csv::with_receiver, {0, 1}}});

  BuiltinClass& error = library.define_class("CSV::MalformedCSVError");
  error.parent = "RuntimeError";
  error.methods.refuse("line_number lineno", "use `message`");
}

}  // namespace pwc::frontend::pbc::formats
