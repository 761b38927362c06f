#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/formats/csv_parser.h"

namespace pwc::frontend::pbc::formats {

// Each value is nil unless the option of that name is given.
struct CsvOptions {
  Dialect dialect;

  Value headers;
  Value return_headers;
  Value converters;
  Value header_converters;
  Value skip_blanks;
  Value skip_lines;
  Value nil_value;
  std::optional<Value> empty_value;
  Value encoding;

  Value row_separator;
  Value force_quotes;
  bool quotes_empty = true;
  Value write_headers;
};

// A reader makes Ruby's rows from the records of a text.
class CsvReader {
 public:
  CsvReader(Machine& machine, const String& string, const CsvOptions& options);

  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  // A row is an Array, or a CSV::Row if there are headers. The result is nil at the end.
  Value next();

  // The result is nil until the headers are known.
  const Value& headers() const { return headers_; }

  std::int64_t line_number() const { return line_number_; }

 private:
  std::optional<Record> next_record();
  bool is_skipped(std::string_view line) const;
  [[noreturn]] void raise_bad_quote(const BadQuote& mistake);

  void look_for_slips(const Record& record);
  std::string other_separator(std::string_view text) const;

  std::vector<Value> fields_of(const Record& record, bool may_hold_secrets);
  void mark_gaps(std::vector<Value>& fields, const Record& record) const;
  std::optional<std::string> secret_name(const Record& record, std::size_t index) const;

  void set_headers(std::vector<Value> names);
  std::vector<Value> converted(std::vector<Value> fields, bool are_headers) const;

  Machine& machine_;
  CsvOptions options_;
  DataText text_;
  CsvParser parser_;
  std::optional<BadQuote> mistake_;

  std::int64_t line_number_ = 0;
  std::optional<Extent> first_line_;
  std::int64_t records_seen_ = 0;
  bool has_empty_row_ = false;
  bool has_long_row_ = false;

  Value headers_;
  Value header_line_;

  // This row is given first, if the options ask for it.
  Value header_row_;

  // A column has its header here if that is the name of a secret.
  std::vector<std::string> secret_headers_;
};

}  // namespace pwc::frontend::pbc::formats
