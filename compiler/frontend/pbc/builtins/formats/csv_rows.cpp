#include "compiler/frontend/pbc/builtins/formats/csv_rows.h"

#include <algorithm>
#include <optional>
#include <string>

#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/builtins/formats/methods.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::pbc::formats {
namespace {

// Each array is replaced and never changed, so a copy of the instance shares nothing that changes.
std::vector<Value> list_in(Machine& machine, const Value& instance, std::string_view name) {
  const std::vector<Value>& items = instance.as<Instance>()->get(name).as<Array>()->items(machine);
  machine.spend(std::ssize(items) / Budget::units_per_step);
  return items;
}

Value dug(const Call& call, const Value& first) {
  return first.is_nil() || call.size() == 1
             ? first
             : call.machine.send(first, "dig", {call.arguments.begin() + 1, call.arguments.end()});
}

namespace rows {

std::vector<Value> headers_of(const Call& call) {
  return list_in(call.machine, call.self, "headers");
}

std::vector<Value> fields_of(const Call& call) {
  return list_in(call.machine, call.self, "fields");
}

std::optional<std::size_t> index_of(const Call& call, const Value& header,
                                    const Value& least = {}) {
  Machine& machine = call.machine;
  const std::vector<Value> headers = headers_of(call);

  std::size_t index = least.is_nil() ? 0 : machine.witness().pin(expect_number(machine, least));
  for (; index < headers.size(); ++index) {
    machine.spend(1);
    if (is_equal(machine, headers[index], header)) {
      return index;
    }
  }
  return std::nullopt;
}

// A title above the headers, or a header that is spelt otherwise, gives nil in every row.
void warn_of_missing_column(const Call& call, const Value& header) {
  Machine& machine = call.machine;
  const auto* line = call.receiver<Instance>().get("header_line").as<String>();
  const auto is_here = [&](const auto& finding) { return finding.location == line->origin; };

  if (line == nullptr || !(header.is<String>() || header.is<Symbol>()) ||
      !is_constant(machine, header) || std::ranges::any_of(machine.findings, is_here)) {
    return;
  }

  std::vector<std::string> names;
  for (const Value& known : headers_of(call)) {
    names.push_back(machine.witness().pin(inspect(machine, known)));
  }

  const std::string wanted = machine.witness().pin(inspect(machine, header));
  const std::optional<std::string> near = support::near_match(wanted, names);

  const CallerNote note(machine, "the column is read here");
  machine.findings.push_back(
      machine
          .finding(diagnostics::rules::misleading_csv, line->origin,
                   fmt::format("these headers have no `{}`, so it is nil in every row", wanted))
          .help(near ? fmt::format("did you mean `{}`?", *near)
                     : "make the headers the first line, or use `fetch` with a default for a "
                       "column that may be missing"));
}

Value field_at(const Call& call, const Value& key, const Value& least = {}) {
  Machine& machine = call.machine;
  const Value fields = call.receiver<Instance>().get("fields");

  if (key.is<Integer>() || key.is<Range>()) {
    return machine.send(least.is_nil() ? fields : machine.send(fields, "drop", {least}), "[]",
                        {key});
  }
  if (const std::optional<std::size_t> index = index_of(call, key, least)) {
    return machine.send(fields, "[]", {*index});
  }

  if (least.is_nil()) {
    warn_of_missing_column(call, key);
  }
  return {};
}

Value create(Call& call) {
  Machine& machine = call.machine;
  return make_row(machine, machine.array(call.array(0).items(machine)),
                  call.array(1).items(machine), {}, call[2].is_truthy());
}

Value field(Call& call) {
  return field_at(call, call[0], call[1]);
}

Value dig(Call& call) {
  return dug(call, field_at(call, call[0]));
}

Value fetch(Call& call) {
  if (index_of(call, call[0])) {
    return field_at(call, call[0]);
  }
  if (call.block == nullptr && call.size() == 1) {
    call.machine.raise("KeyError", "key not found: " + to_text(call.machine, call[0]));
  }
  return call.block != nullptr ? call.yield({call[0]}) : call[1];
}

Value index(Call& call) {
  const std::optional<std::size_t> found = index_of(call, call[0], call[1]);
  return found ? Value(*found) : Value();
}

Value has_header(Call& call) {
  return index_of(call, call[0]).has_value();
}

Value headers(Call& call) {
  return call.machine.array(headers_of(call));
}

Value fields(Call& call) {
  Machine& machine = call.machine;
  std::vector<Value> values = call.size() == 0 ? fields_of(call) : std::vector<Value>();

  for (const Value& key : call.arguments) {
    if (key.is<Range>()) {
      const Value part = machine.send(call.receiver<Instance>().get("fields"), "values_at", {key});
      std::ranges::copy(part.as<Array>()->items(machine), std::back_inserter(values));
    } else {
      values.push_back(field_at(call, key));
    }
  }
  return machine.array(std::move(values));
}

// The fields answer such a call.
Value as_fields(Call& call) {
  std::string_view name = call.name == "field?" ? "include?" : call.name;
  name = name == "to_s" ? "to_csv" : name;

  Call inner = forwarded(call, call.receiver<Instance>().get("fields"), name);
  return call.machine.send(inner);
}

Value pairs(Call& call) {
  const Instance& row = call.receiver<Instance>();
  return call.machine.send(row.get("headers"), "zip", {row.get("fields")});
}

Value each(Call& call) {
  call.machine.send(pairs(call), "each", {}, call.block);
  return call.self;
}

// The first of two columns with one header counts.
Value to_hash(Call& call) {
  Machine& machine = call.machine;
  const std::vector<Value> keys = headers_of(call);
  const std::vector<Value> values = fields_of(call);

  Hash& hash = machine.hash();
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (!hash.find(machine, keys[index])) {
      hash.store(machine, keys[index], values[index]);
    }
  }
  return hash;
}

Value equals(Call& call) {
  const bool is_row = call.machine.is_a(call[0], call.machine.builtin_class("CSV::Row"));
  return is_equal(call.machine, pairs(call), is_row ? call.machine.send(call[0], "to_a") : call[0]);
}

Value is_header_row(Call& call) {
  return call.receiver<Instance>().get("is_header_row").is_truthy() == (call.name == "header_row?");
}

Value show(Call& call) {
  Machine& machine = call.machine;
  const std::vector<Value> keys = headers_of(call);
  const std::vector<Value> values = fields_of(call);

  ir::Text text = "#<CSV::Row";
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Value& key = keys[index];
    text.append(" " + (key.is<Symbol>() ? to_text(machine, key) : inspect(machine, key)));
    text.append(":" + inspect(machine, values[index]));
    machine.check_size(text);
  }
  return machine.string(text + ">");
}

// The method is sent to a copy of one of the two arrays.
Value change(const Call& call, std::string_view list, std::string_view method,
             std::vector<Value> arguments) {
  Machine& machine = call.machine;
  machine.will_change(call.receiver<Instance>());

  Array& copy = machine.array(list_in(machine, call.self, list));
  const Value result = machine.send(copy, method, std::move(arguments));
  call.receiver<Instance>().set(list, copy);
  return result;
}

Value position_of(Call& call) {
  return call[0].is<Integer>() ? call[0] : call.machine.send(call.self, "index", {call[0]});
}

Value set_field(Call& call) {
  const Value found = position_of(call);
  const Value position = found.is_nil() ? Value(fields_of(call).size()) : found;
  const Value header = found.is_nil() ? call[0] : call.machine.send(headers(call), "[]", {found});

  change(call, "headers", "[]=", {position, header});
  return change(call, "fields", "[]=", {position, call[1]});
}

Value remove(Call& call) {
  const Value position = position_of(call);
  if (position.is_nil()) {
    return call.machine.array();
  }

  const Value pair = call.machine.send(pairs(call), "[]", {position});
  change(call, "headers", "delete_at", {position});
  change(call, "fields", "delete_at", {position});
  return pair;
}

}  // namespace rows

namespace tables {

std::vector<Value> rows_of(const Call& call) {
  return list_in(call.machine, call.self, "rows");
}

std::string mode_of(const Call& call) {
  return expect_word(call.machine, call.receiver<Instance>().get("mode"));
}

bool selects_rows(const Call& call) {
  const auto is_position = [](const Value& key) { return key.is<Integer>() || key.is<Range>(); };
  return mode_of(call) == "row" ||
         (mode_of(call) != "col" && std::ranges::all_of(call.arguments, is_position));
}

Value create(Call& call) {
  const Value headers = call.take_keywords({"headers"})[0];
  return make_table(call.machine, call.array(0), headers);
}

// The list of rows answers such a call.
Value as_rows(Call& call) {
  Call inner = forwarded(call, call.receiver<Instance>().get("rows"), call.name);
  return call.machine.send(inner);
}

Value of_each_row(const Call& call, std::string_view method, const std::vector<Value>& arguments) {
  std::vector<Value> results = rows_of(call);
  for (Value& row : results) {
    row = call.machine.send(row, method, arguments);
  }
  return call.machine.array(std::move(results));
}

Value select(Call& call) {
  return selects_rows(call) ? as_rows(call) : of_each_row(call, call.name, call.arguments);
}

Value dig(Call& call) {
  return dug(call, call.machine.send(call.self, "[]", {call[0]}));
}

Value headers(Call& call) {
  const std::vector<Value> rows = rows_of(call);
  return rows.empty() ? call.machine.array(list_in(call.machine, call.self, "headers"))
                      : call.machine.send(rows.front(), "headers");
}

Value each(Call& call) {
  Machine& machine = call.machine;
  if (mode_of(call) != "col") {
    as_rows(call);
    return call.self;
  }

  for (const Value& header : std::vector(expect_array(machine, headers(call)).items(machine))) {
    call.yield({machine.array({header, of_each_row(call, "[]", {header})})});
  }
  return call.self;
}

Value remove_if(Call& call) {
  if (mode_of(call) == "col") {
    call.machine.refuse("pwc's `delete_if` removes no columns", "use `values_at`");
  }

  as_rows(call);
  return call.self;
}

Value to_array(Call& call) {
  Machine& machine = call.machine;
  std::vector<Value> lines{headers(call)};

  for (const Value& row : rows_of(call)) {
    if (!machine.send(row, "header_row?").is_truthy()) {
      lines.push_back(machine.send(row, "fields"));
    }
  }
  return machine.array(std::move(lines));
}

Value to_csv(Call& call) {
  Machine& machine = call.machine;
  const Value options = call.has_keywords ? machine.send(call[0], "dup") : machine.hash();
  const std::optional<Value> has_headers =
      options.as<Hash>()->erase(machine, machine.symbol("write_headers"));

  std::vector<Value> lines = to_array(call).as<Array>()->items(machine);
  lines.erase(lines.begin(), lines.begin() + (has_headers.value_or(true).is_truthy() ? 0 : 1));

  for (Value& line : lines) {
    Call writing{machine, line, "to_csv", {options}, nullptr, true};
    line = machine.send(writing);
  }
  return machine.send(machine.array(std::move(lines)), "join");
}

Value equals(Call& call) {
  const bool is_table = call.machine.is_a(call[0], call.machine.builtin_class("CSV::Table"));
  return is_equal(call.machine, call.receiver<Instance>().get("rows"),
                  is_table ? call[0].as<Instance>()->get("rows") : call[0]);
}

Value mode(Call& call) {
  return call.receiver<Instance>().get("mode");
}

// The name is `by_`, the mode, and perhaps `!`.
Value in_mode(Call& call) {
  Machine& machine = call.machine;
  const std::string_view name = call.name.substr(3);

  Instance& table = name.ends_with('!') ? call.receiver<Instance>()
                                        : make_table(machine, machine.array(rows_of(call)), {});
  machine.will_change(table);
  table.set("mode", machine.symbol(std::string(name.substr(0, name.find('!')))));
  return table;
}

Value show(Call& call) {
  return call.machine.string(fmt::format("#<CSV::Table mode:{} row_count:{}>", mode_of(call),
                                         to_array(call).as<Array>()->items(call.machine).size()));
}

}  // namespace tables
}  // namespace

// A short row is filled with nil, and so are the headers of a long one.
Instance& make_row(Machine& machine, const Value& headers, std::vector<Value> fields,
                   const Value& header_line, bool is_header_row) {
  const std::size_t header_count = headers.as<Array>()->items(machine).size();
  auto& row = machine.make<Instance>(&machine.builtin_class("CSV::Row"));
  row.set("headers", headers);

  if (fields.size() > header_count) {
    std::vector<Value> padded = headers.as<Array>()->items(machine);
    padded.resize(fields.size());
    row.set("headers", machine.array(std::move(padded)));
  }
  fields.resize(std::max(fields.size(), header_count));

  row.set("fields", machine.array(std::move(fields)));
  row.set("header_line", header_line);
  row.set("is_header_row", is_header_row);
  machine.reserve_elements(0, 3 * row.variables.size());
  return row;
}

Instance& make_table(Machine& machine, const Value& rows, const Value& headers) {
  auto& table = machine.make<Instance>(&machine.builtin_class("CSV::Table"));

  table.set("rows", rows);
  table.set("headers", headers.is_nil() ? machine.array() : expect_array(machine, headers));
  table.set("mode", machine.symbol("col_or_row"));
  return table;
}

void add_csv_rows(Library& library) {
  BuiltinClass& row = library.define_class("CSV::Row");
  row.includes.emplace_back("Enumerable");

  row.class_methods.add({{"new", rows::create, {2, 3}}});
  row.methods.add({
      {"[] field", rows::field, {1, 2}},
      {"dig", rows::dig, {1, Arity::any}},
      {"fetch", rows::fetch, {1, 2}},
      {"index", rows::index, {1, 2}},
      {"has_key? header? include? key? member?", rows::has_header, 1},
      {"headers", rows::headers, 0},
      {"fields values_at", rows::fields, {0, Arity::any}},
      {"empty? field? length size to_csv to_s", rows::as_fields, {0, 1}},
      {"to_a to_ary", rows::pairs, 0},
      {"each each_pair", rows::each, 0, Trait::Iterates},
      {"to_h to_hash", rows::to_hash, 0},
      {"==", rows::equals, 1},
      {"header_row? field_row?", rows::is_header_row, 0},
      {"inspect", rows::show, 0},
      {"[]=", rows::set_field, 2},
      {"delete", rows::remove, 1},
  });
  row.methods.refuse("<< delete_if push", "use `[]=` and `delete`, or `to_h`");

  BuiltinClass& table = library.define_class("CSV::Table");
  table.includes.emplace_back("Enumerable");

  table.class_methods.add({{"new", tables::create, {1, 2}}});
  table.methods.add({
      {"[]", tables::select, 1},
      {"values_at", tables::select, {0, Arity::any}},
      {"dig", tables::dig, {1, Arity::any}},
      {"headers", tables::headers, 0},
      {"empty? length size", tables::as_rows, 0},
      {"each", tables::each, 0, Trait::Iterates},
      {"delete_if", tables::remove_if, 0, Trait::Iterates},
      {"to_a", tables::to_array, 0},
      {"to_csv to_s", tables::to_csv, {0, 1}},
      {"==", tables::equals, 1},
      {"mode", tables::mode, 0},
      {"by_col by_col! by_row by_row! by_col_or_row by_col_or_row!", tables::in_mode, 0},
      {"inspect", tables::show, 0},
  });
  table.methods.refuse("<< []= delete push", "change the rows one by one, or use `map(&:to_h)`");
}

}  // namespace pwc::frontend::pbc::formats
