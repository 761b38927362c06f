#include "compiler/frontend/pbc/builtins/formats/csv_parser.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_replace.h>
#include <csv.h>

namespace pwc::frontend::pbc::formats {
namespace {

// libcsv needs one byte for each. UTF-8 has neither of these.
constexpr const char* long_separator = "\xFE";
constexpr unsigned char no_quote = 0xFF;

constexpr unsigned char strict_options = CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL;
constexpr std::string_view stripped_blanks = " \t\f\v";

void delete_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

int is_stripped(unsigned char byte) {
  return stripped_blanks.find(static_cast<char>(byte)) != std::string_view::npos ? 1 : 0;
}

int is_never_stripped(unsigned char /*byte*/) {
  return 0;
}

}  // namespace

CsvParser::CsvParser(std::string_view text, Dialect dialect)
    : text_(text), dialect_(std::move(dialect)), parser_(new csv_parser{}, delete_parser) {
  csv_parser* parser = parser_.get();
  csv_init(parser, strict_options);

  csv_set_delim(parser, dialect_.separator.size() == 1 ? dialect_.separator[0] : *long_separator);
  csv_set_quote(parser, dialect_.quote.empty() ? no_quote : dialect_.quote[0]);
  csv_set_space_func(parser, dialect_.strips ? is_stripped : is_never_stripped);

  // Its buffer grows by this much at a time.
  constexpr std::size_t least_block = 128;
  csv_set_blk_size(parser, std::max(least_block, text.size() / 64));
}

std::string_view CsvParser::next_line() const {
  const std::string_view rest = text_.substr(done_);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::size_t CsvParser::end_of_next_line() const {
  const std::size_t end = done_ + next_line().size();
  return std::min(end + (text_.substr(end).starts_with("\r\n") ? 2 : 1), text_.size());
}

void CsvParser::skip_line() {
  done_ = end_of_next_line();
}

std::variant<Record, BadQuote> CsvParser::next() {
  record_ = {.extent = {done_, done_}};
  is_record_whole_ = false;

  if (next_line().find_first_not_of(dialect_.strips ? stripped_blanks : "") == std::string::npos) {
    skip_line();
    return std::move(record_);
  }

  while (!is_record_whole_ && !is_at_end()) {
    record_.extent.end = done_ + next_line().size();
    if (const std::optional<BadQuote> mistake = feed_line()) {
      return *mistake;
    }
  }

  if (!is_record_whole_ && csv_fini(parser_.get(), add_field, end_record, this) != 0) {
    const std::size_t quote = text_.find(dialect_.quote, record_.extent.begin);
    return BadQuote{BadQuote::Kind::Unclosed, quote};
  }
  return std::move(record_);
}

std::optional<BadQuote> CsvParser::feed_line() {
  const std::size_t begin = std::exchange(done_, end_of_next_line());

  std::string line(text_.substr(begin, done_ - begin));
  if (dialect_.separator.size() > 1) {
    absl::StrReplaceAll({{dialect_.separator, long_separator}}, &line);
  }

  const auto feed = [&](std::size_t from, std::size_t size) {
    return csv_parse(parser_.get(), line.data() + from, size, add_field, end_record, this);
  };

  std::size_t fed = feed(0, line.size());
  while (fed < line.size() && dialect_.is_liberal && parser_->quoted == 0) {
    csv_set_opts(parser_.get(), CSV_EMPTY_IS_NULL);
    fed += feed(fed, 1);
    csv_set_opts(parser_.get(), strict_options);
    fed += feed(fed, line.size() - fed);
  }
  if (fed == line.size()) {
    return std::nullopt;
  }

  const std::size_t separators = std::count(line.data(), line.data() + fed, *long_separator);
  return BadQuote{parser_->quoted != 0 ? BadQuote::Kind::BeforeText : BadQuote::Kind::InPlainField,
                  begin + fed + separators * (dialect_.separator.size() - 1)};
}

void CsvParser::add_field(void* bytes, std::size_t size, void* parser) {
  auto& self = *static_cast<CsvParser*>(parser);
  std::optional<std::string>& field = self.record_.fields.emplace_back();

  if (bytes != nullptr) {
    field.emplace(static_cast<const char*>(bytes), size);
  }
  if (field && self.dialect_.separator.size() > 1) {
    absl::StrReplaceAll({{long_separator, self.dialect_.separator}}, &*field);
  }
}

void CsvParser::end_record(int /*line_end*/, void* parser) {
  static_cast<CsvParser*>(parser)->is_record_whole_ = true;
}

}  // namespace pwc::frontend::pbc::formats
