#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/frontend/pbc/builtins/formats/data_text.h"

struct csv_parser;

namespace pwc::frontend::pbc::formats {

struct Dialect {
  std::string separator = ",";

  // The quote is one ASCII character, or there is none.
  std::string quote = "\"";

  bool strips = false;

  // A field that does not start with a quote may then hold some.
  bool is_liberal = false;
};

struct Record {
  // A field that is empty and has no quotes is missing. An empty line has no fields.
  std::vector<std::optional<std::string>> fields;

  Extent extent;
};

struct BadQuote {
  enum class Kind : std::uint8_t { InPlainField, BeforeText, Unclosed };

  Kind kind = Kind::Unclosed;
  std::size_t offset = 0;
};

// libcsv is given a line at a time, so that each record has a place, and comes when it is asked
// for.
class CsvParser {
 public:
  // The text must outlive the parser.
  CsvParser(std::string_view text, Dialect dialect);

  bool is_at_end() const { return done_ == text_.size(); }

  // The line has no line end.
  std::string_view next_line() const;
  void skip_line();

  // The parser must not be at its end, nor have met a mistake.
  std::variant<Record, BadQuote> next();

 private:
  std::size_t end_of_next_line() const;
  std::optional<BadQuote> feed_line();

  static void add_field(void* bytes, std::size_t size, void* parser);
  static void end_record(int line_end, void* parser);

  std::string_view text_;
  Dialect dialect_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;

  std::size_t done_ = 0;
  Record record_;
  bool is_record_whole_ = false;
};

}  // namespace pwc::frontend::pbc::formats
