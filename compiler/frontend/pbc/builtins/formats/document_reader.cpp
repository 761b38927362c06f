#include "compiler/frontend/pbc/builtins/formats/document_reader.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <xxhash.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/builtins/formats/yaml_scalars.h"
#include "compiler/frontend/pbc/partial/example.h"
#include "compiler/frontend/pbc/ruby/exceptions.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/secrets/collector.h"

namespace pwc::frontend::pbc::formats {
namespace {

class ValueMaker {
 public:
  ValueMaker(Machine& machine, const DataText& text, const Document& document,
             const ReadOptions& options, std::size_t root)
      : machine_(machine),
        text_(text),
        document_(document),
        options_(options),
        reading_(machine, text),
        next_(root) {}

  Value next() {
    const std::size_t index = next_++;
    const Node& node = document_.nodes[index];

    machine_.spend(1 + std::ssize(node.text) / Budget::copied_bytes_per_step);
    reading_.move_to(node.extent);
    warn_of_slip(index);

    const Value value = node.is_collection() ? collection(index) : scalar(index);
    if (node.has_anchor) {
      anchored_[index] = value;
    }
    if (auto* object = options_.freezes ? value.as<Object>() : nullptr) {
      object->is_frozen = true;
    }
    return value;
  }

 private:
  using Kind = Node::Kind;

  // A collection may hold an alias of itself.
  Value collection(std::size_t index) {
    const Machine::NestingLevel level(machine_);
    const Node& node = document_.nodes[index];
    if (!node.text.empty()) {
      machine_.refuse(node.text, "take the tag out, to get a plain list or mapping");
    }

    const Value made = node.kind == Kind::Mapping ? Value(machine_.hash()) : machine_.array();
    if (node.has_anchor) {
      anchored_[index] = made;
    }

    if (auto* array = made.as<Array>()) {
      machine_.reserve_elements(node.number, node.number);
      for (std::int64_t count = 0; count < node.number; ++count) {
        array->push_back(next());
      }
    } else {
      for (std::int64_t count = 0; count < node.number; count += 2) {
        add_entry(*made.as<Hash>());
      }
    }

    return options_.makes_open_structs && made.is<Hash>()
               ? machine_.send(machine_.builtin_class("OpenStruct"), "new", {made})
               : made;
  }

  void add_entry(Hash& hash) {
    const std::size_t key_index = next_;
    Value key = next();

    const Kind value_kind = document_.nodes[next_].kind;
    const Value value = next();
    if (document_.nodes[key_index].kind == Kind::MergeKey && merge(hash, value, value_kind)) {
      return;
    }

    // A key that nothing else can reach is spared the copy that a Hash makes.
    if (auto* string = key.as<String>(); string != nullptr && options_.symbolizes_names) {
      key = machine_.symbol(string->text);
    } else if (string != nullptr && document_.nodes[key_index].kind != Kind::Alias) {
      string->is_frozen = !document_.nodes[key_index].has_anchor;
    }
    hash.store(machine_, key, value);
  }

  // What is merged beats the keys before it, and the first of a list beats the others. The result
  // is false if the value is no mapping, and no list of them.
  bool merge(Hash& hash, const Value& value, Kind kind) {
    const std::vector<Value> sources =
        kind == Kind::Sequence ? value.as<Array>()->items(machine_) : std::vector{value};
    if (!std::ranges::all_of(sources, &Value::is<Hash>)) {
      return false;
    }

    for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
      for (const Hash::Entry& entry : std::vector(source->as<Hash>()->entries())) {
        machine_.spend(1);
        hash.store(machine_, entry.key, entry.value);
      }
    }
    return true;
  }

  void warn_of_slip(std::size_t index) {
    const auto found = document_.slips.find(index);
    if (found == document_.slips.end() || !text_.is_from_file()) {
      return;
    }

    const Slip& slip = found->second;
    const Example message(machine_.witness(), text_.restored(slip.message));
    diagnostics::Diagnostic* warning =
        machine_.warn(*slip.rule, fmt::format("{}", message), slip.help);

    if (warning != nullptr && slip.first) {
      warning->notes.insert(warning->notes.begin(),
                            {"the first is here", text_.place_of(*slip.first)});
    }
  }

  Value scalar(std::size_t index) {
    const Node& node = document_.nodes[index];

    if (const auto secret = document_.secret_values.find(index);
        secret != document_.secret_values.end()) {
      ir::Text text = without_secrets(machine_, text_, node.extent, secret->second, node.text);
      if (text != text_.restored(node.text)) {
        return machine_.string(std::move(text));
      }
    }

    switch (node.kind) {
      case Kind::String:
        return machine_.string(text_.restored(node.text));
      case Kind::Symbol:
        return permitted(machine_.symbol(text_.restored(node.text)));
      case Kind::Untyped:
        return permitted(scalar_by_date(machine_, text_.restored(node.text)));
      case Kind::Alias:
        return aliased(node);
      case Kind::Date:
      case Kind::Time:
        expect_permitted(node.kind == Kind::Date ? "Date" : "Time");
        return scalar_value(machine_, node);
      default:
        return with_place(scalar_value(machine_, node));
    }
  }

  Value with_place(const Value& value) {
    return value.is_nil() && text_.is_from_file()
               ? make_gap(machine_, machine_.place, "this value is nil")
               : value;
  }

  Value permitted(const Value& value) {
    if (value.is<Date>() || value.is<Time>() || value.is<Symbol>()) {
      expect_permitted(type_name(machine_, value));
    }

    if (value.is<Symbol>() && options_.permitted && !options_.permitted->symbols.empty() &&
        std::ranges::count(options_.permitted->symbols, expect_word(machine_, value)) == 0) {
      raise_disallowed("Symbol", "add it to `permitted_symbols:`");
    }
    return value;
  }

  void expect_permitted(const std::string& type) {
    if (options_.permitted && std::ranges::count(options_.permitted->classes, type) == 0) {
      raise_disallowed(type, fmt::format("put it in quotes to get a String, or read the data with "
                                         "`permitted_classes: [{}]`",
                                         type));
    }
  }

  [[noreturn]] void raise_disallowed(const std::string& type, std::string help) {
    throw RubyError{
        make_exception(machine_, "Psych::DisallowedClass",
                       "Tried to load unspecified class: " + type),
        reading_
            .finding(diagnostics::rules::ruby_error,
                     fmt::format("YAML takes this for a {}, which is not permitted", type))
            .help(std::move(help))};
  }

  Value aliased(const Node& alias) {
    const bool is_permitted = !options_.permitted || options_.permitted->aliases;
    if (alias.number >= 0 && is_permitted) {
      return anchored_.at(alias.number);
    }

    diagnostics::Diagnostic finding =
        alias.number < 0
            ? reading_
                  .finding(diagnostics::rules::ruby_error,
                           fmt::format("no anchor `&{}` comes before this alias", alias.text))
                  .help("add the anchor, or put a text that starts with `*` in quotes")
            : reading_
                  .finding(diagnostics::rules::ruby_error,
                           "Ruby 3.1 takes an alias in YAML only if it is told to")
                  .help("read the data with `aliases: true`");
    throw RubyError{make_exception(machine_, "Psych::BadAlias", "Unknown alias: " + alias.text),
                    std::move(finding)};
  }

  Machine& machine_;
  const DataText& text_;
  const Document& document_;
  const ReadOptions& options_;
  Reading reading_;

  std::size_t next_;
  std::map<std::size_t, Value> anchored_;
};

}  // namespace

// A mark that the parser stumbles over stands where the date shapes the document, and is pinned.
DocumentReader::DocumentReader(Machine& machine, const String& string, const Syntax& syntax)
    : machine_(machine), text_(machine, string, syntax.special), document_(parsed(syntax)) {
  std::vector<plan::Piece> opened;

  while (const plan::Piece* hole =
             document_->mistake ? text_.hole_at(document_->mistake->offset) : nullptr) {
    opened.push_back(*hole);
    text_ = DataText(machine, string, syntax.special, opened);
    document_ = parsed(syntax);
  }
}

// Each reader is charged alike, so that no budget depends on which came first.
std::shared_ptr<const Document> DocumentReader::parsed(const Syntax& syntax) const {
  const std::string& bytes = text_.bytes();
  machine_.spend(std::ssize(bytes) / Budget::units_per_step);

  if (!text_.is_from_file()) {
    return std::make_shared<const Document>(syntax.parse(text_));
  }

  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  const std::string key = fmt::format("{} {} {}", syntax.name, hash.high64, hash.low64);

  Session& session = machine_.session();
  auto& documents =
      text_.is_rendered() ? session.shared->rendered_documents : session.shared->documents;

  return documents.get(key, [&] {
    Document document = syntax.parse(text_);
    document.examine(session.context.secrets.names);
    return document;
  });
}

void DocumentReader::raise_any_mistake(const ir::Text& lead) const {
  const std::optional<Mistake>& mistake = document_->mistake;
  if (!mistake) {
    return;
  }

  Reading reading(machine_, text_);
  reading.move_to(character_at(text_.bytes(), mistake->offset));
  if (mistake->exception.empty()) {
    throw Fatal{reading.finding(diagnostics::rules::limit, mistake->message)};
  }

  diagnostics::Diagnostic finding = reading.finding(diagnostics::rules::syntax, mistake->message);
  if (mistake->context_offset && text_.is_from_file()) {
    const Extent start = character_at(text_.bytes(), *mistake->context_offset);
    finding.notes.insert(finding.notes.begin(), {mistake->context, text_.place_of(start)});
  }
  if (!mistake->help.empty()) {
    finding.help(mistake->help);
  }

  throw RubyError{make_exception(machine_, mistake->exception,
                                 lead + text_.restored(mistake->exception_message)),
                  std::move(finding)};
}

Value DocumentReader::value(std::size_t root, const ReadOptions& options) const {
  return ValueMaker(machine_, text_, *document_, options, document_->roots[root]).next();
}

}  // namespace pwc::frontend::pbc::formats
