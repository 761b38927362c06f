#include "compiler/frontend/pbc/builtins/formats/csv_reader.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/builtins/formats/csv_converters.h"
#include "compiler/frontend/pbc/builtins/formats/csv_rows.h"
#include "compiler/frontend/pbc/builtins/formats/data_secrets.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/secrets/collector.h"

namespace pwc::frontend::pbc::formats {
namespace {

std::string special_in(const Dialect& dialect) {
  return "\r\n" + dialect.separator + dialect.quote + (dialect.strips ? " \t\f\v" : "");
}

std::string help_with_separator(const std::string& separator) {
  return fmt::format("if that is the file's separator, read it with `col_sep: \"{}\"`",
                     separator == "\t" ? "\\t" : separator);
}

}  // namespace

CsvReader::CsvReader(Machine& machine, const String& string, const CsvOptions& options)
    : machine_(machine),
      options_(options),
      text_(machine, string, special_in(options.dialect)),
      parser_(text_.bytes(), options.dialect) {
  machine.reserve_bytes(0, text_.bytes().size());

  if (auto* names = options.headers.as<Array>()) {
    set_headers(names->items(machine));
  } else if (const auto* line = options.headers.as<String>()) {
    const Value parsed = CsvReader(machine, *line, {options.dialect}).next();
    set_headers(parsed.is_nil() ? std::vector<Value>() : parsed.as<Array>()->items(machine));
  }
}

Value CsvReader::next() {
  if (options_.headers.is_truthy() && headers_.is_nil()) {
    const std::optional<Record> record = next_record();
    if (!record) {
      return {};
    }

    if (text_.is_from_file()) {
      header_line_ = machine_.string("");
      header_line_.as<String>()->origin = text_.place_of(record->extent);
    }
    set_headers(fields_of(*record, false));
  }

  if (!header_row_.is_nil()) {
    return std::exchange(header_row_, {});
  }

  const std::optional<Record> record = next_record();
  if (!record) {
    return {};
  }

  std::vector<Value> fields = converted(fields_of(*record, text_.is_from_file()), false);
  if (text_.is_from_file()) {
    mark_gaps(fields, *record);
  }
  return headers_.is_nil() ? Value(machine_.array(std::move(fields)))
                           : make_row(machine_, headers_, std::move(fields), header_line_);
}

void CsvReader::mark_gaps(std::vector<Value>& fields, const Record& record) const {
  const bool is_short = fields.size() < secret_headers_.size();
  fields.resize(std::max(fields.size(), secret_headers_.size()));

  if (std::ranges::any_of(fields, &Value::is_nil)) {
    const Value gap =
        make_gap(machine_, text_.place_of(record.extent),
                 is_short ? "this row has fewer fields than the headers, and the rest are nil"
                          : "an empty field of this row is nil");
    std::ranges::replace_if(fields, &Value::is_nil, gap);
  }
}

std::optional<Record> CsvReader::next_record() {
  while (!mistake_ && !parser_.is_at_end()) {
    machine_.spend(1 + std::ssize(parser_.next_line()) / Budget::units_per_step);

    if (is_skipped(parser_.next_line())) {
      parser_.skip_line();
      ++line_number_;
      continue;
    }

    std::variant<Record, BadQuote> parsed = parser_.next();
    if (auto* record = std::get_if<Record>(&parsed); record == nullptr) {
      mistake_ = std::get<BadQuote>(parsed);
    } else if (!record->fields.empty() || !options_.skip_blanks.is_truthy()) {
      ++line_number_;
      look_for_slips(*record);
      return std::move(*record);
    }
  }

  if (mistake_) {
    raise_bad_quote(*mistake_);
  }
  return std::nullopt;
}

bool CsvReader::is_skipped(std::string_view line) const {
  const Value& pattern = options_.skip_lines;
  if (pattern.is_nil()) {
    return false;
  }

  const Value string = machine_.string(text_.restored(line));
  return machine_.send(string, pattern.is<String>() ? "include?" : "match?", {pattern}).is_truthy();
}

void CsvReader::raise_bad_quote(const BadQuote& mistake) {
  const Extent extent = character_at(text_.bytes(), mistake.offset);

  std::string_view problem = "Unclosed quoted field";
  std::string message = "a quoted field of this row is never closed";
  if (mistake.kind == BadQuote::Kind::InPlainField) {
    problem = "Illegal quoting";
    message = "this quote is in a field that does not start with one";
  } else if (mistake.kind == BadQuote::Kind::BeforeText) {
    problem = "Any value after quoted field isn't allowed";
    message = "this follows the quote that closes its field";
  }

  if (mistake.kind == BadQuote::Kind::BeforeText && options_.dialect.is_liberal) {
    machine_.refuse("pwc's `liberal_parsing` takes nothing after the quote that closes a field",
                    "put the whole field in quotes, and write each quote within it twice");
  }

  // A file with another separator has that just before or after a quote.
  const std::size_t near = mistake.offset - (mistake.kind == BadQuote::Kind::InPlainField ? 1 : 0);
  const std::string separator = other_separator(std::string_view(text_.bytes()).substr(near, 1));

  Reading reading(machine_, text_);
  reading.move_to(extent);
  diagnostics::Diagnostic finding =
      reading.finding(diagnostics::rules::syntax, "this is not valid CSV: " + message);
  finding.help(separator.empty()
                   ? "put the whole field in quotes, and write each quote within it twice"
                   : help_with_separator(separator));

  throw RubyError{make_exception(machine_, "CSV::MalformedCSVError",
                                 fmt::format("{} in line {}.", problem, line_number_ + 1)),
                  std::move(finding)};
}

// A spreadsheet may save any of these. The result is the one in the text that is not being used.
std::string CsvReader::other_separator(std::string_view text) const {
  for (const char* separator : {"\t", ";", ","}) {
    if (options_.dialect.separator != separator && text.find(separator) != std::string_view::npos) {
      return separator;
    }
  }
  return "";
}

// Ruby reads such files without a word, and the jobs then lack their values.
void CsvReader::look_for_slips(const Record& record) {
  const bool is_first = ++records_seen_ == 1;
  first_line_ = first_line_.value_or(record.extent);
  if (!text_.is_from_file()) {
    return;
  }

  const auto warn = [&](Extent extent, std::string message, std::string help) {
    Reading reading(machine_, text_);
    reading.move_to(extent);
    machine_.warn(diagnostics::rules::misleading_csv, std::move(message), std::move(help));
  };

  const std::string_view line = record.extent.of(text_.bytes());
  const bool is_one_plain_field = record.fields.size() == 1 && record.fields[0] == line;
  if (const std::string other = is_first ? other_separator(line) : "";
      is_one_plain_field && !other.empty()) {
    warn(record.extent,
         fmt::format("this line is read as one field, though it has {}",
                     other == "\t" ? "a tab" : "a `" + other + "`"),
         help_with_separator(other));
  }

  const auto is_spaced = [](const std::optional<std::string>& field) {
    return field && field->starts_with(' ');
  };
  if (is_first && record.fields.size() > 1 &&
      std::all_of(record.fields.begin() + 1, record.fields.end(), is_spaced)) {
    warn(record.extent, "the space after each separator is read as a part of the field",
         "take the spaces out, or read the file with `strip: true`");
  }

  const auto is_blank = [](const std::optional<std::string>& field) {
    return !field || field->find_first_not_of(" \t") == std::string::npos;
  };
  if (std::ranges::all_of(record.fields, is_blank) && !std::exchange(has_empty_row_, true)) {
    warn(record.extent, "this line has no values, but is read as a row",
         record.fields.empty() ? "take it out, or read the file with `skip_blanks: true`"
                               : "take it out");
  }

  if (header_line_.is_nil() || record.fields.size() <= secret_headers_.size() ||
      std::exchange(has_long_row_, true)) {
    return;
  }

  // Once a row has fitted the headers, they are no title.
  if (records_seen_ == 2) {
    warn(*first_line_, "this line is read as the headers, but the next has more fields",
         "make the headers the first line, and put each field that has the separator in quotes");
  } else {
    warn(record.extent, "this row has more fields than the headers",
         "put each field that has the separator in quotes");
  }
}

std::vector<Value> CsvReader::fields_of(const Record& record, bool may_hold_secrets) {
  machine_.spend(std::ssize(record.fields));
  machine_.reserve_elements(record.fields.size(), 0);

  Reading reading(machine_, text_);
  reading.move_to(record.extent);

  std::vector<Value> fields;
  for (std::size_t index = 0; index < record.fields.size(); ++index) {
    const std::optional<std::string>& field = record.fields[index];
    const std::optional<std::string> name =
        field && may_hold_secrets ? secret_name(record, index) : std::nullopt;

    if (name) {
      const bool has_label = index > 0 && record.fields[0] && !secret_name(record, 0);
      const Setting setting{{has_label ? *record.fields[0] : std::to_string(line_number_)}, *name};
      fields.emplace_back(
          machine_.string(without_secrets(machine_, text_, record.extent, setting, *field)));
    } else {
      fields.push_back(field ? Value(machine_.string(text_.restored(*field))) : Value());
    }
  }
  return fields;
}

// The name is the field's header, or the other field of a pair. It is empty for a field that may be
// an address with a password, and there is none for the many that need no search.
std::optional<std::string> CsvReader::secret_name(const Record& record, std::size_t index) const {
  const std::string& field = *record.fields[index];
  const secrets::Names& names = machine_.session().context.secrets.names;

  if (index < secret_headers_.size() && !secret_headers_[index].empty()) {
    return secret_headers_[index];
  }
  if (index == 1 && record.fields.size() == 2 && record.fields[0] &&
      names.is_secret(*record.fields[0], field)) {
    return record.fields[0];
  }

  const bool may_be_address = field.find('=') != field.npos || field.find("://") != field.npos;
  return may_be_address ? std::optional<std::string>("") : std::nullopt;
}

void CsvReader::set_headers(std::vector<Value> names) {
  const secrets::Names& secret_names = machine_.session().context.secrets.names;
  constexpr std::string_view any_password = "hunter2";

  for (const Value& header : names) {
    const ir::Text text = header.is_nil() ? "" : to_text(machine_, header);
    const bool is_secret =
        text.is_constant() && secret_names.is_secret(*text.constant(), any_password);
    secret_headers_.push_back(is_secret ? *text.constant() : "");
  }

  std::vector<Value> headers = converted(names, true);
  for (const Value& header : headers) {
    if (auto* string = header.as<String>()) {
      machine_.freeze(*string);
    }
  }

  headers_ = machine_.array(std::move(headers));
  if (options_.return_headers.is_truthy()) {
    header_row_ = make_row(machine_, headers_, std::move(names), header_line_, true);
  }
}

std::vector<Value> CsvReader::converted(std::vector<Value> fields, bool are_headers) const {
  const Value& converters = are_headers ? options_.header_converters : options_.converters;

  for (std::size_t index = 0; index < fields.size(); ++index) {
    Value& field = fields[index];
    if (field.is_nil()) {
      field = options_.nil_value;
    } else if (const auto* string = field.as<String>(); string != nullptr && string->text == "") {
      field = options_.empty_value.value_or(field);
    }

    if (converters.is_truthy() && !(are_headers && field.is_nil())) {
      const Value header = headers_.is_nil() ? Value() : machine_.send(headers_, "[]", {index});
      field = converted_field(machine_, converters, field, {index, line_number_, header});
    }
  }
  return fields;
}

}  // namespace pwc::frontend::pbc::formats
