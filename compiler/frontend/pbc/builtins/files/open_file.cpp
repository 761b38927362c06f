// An open file has its whole text, and a position in that.

#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/files/methods.h"
#include "compiler/frontend/pbc/builtins/files/reading.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"

namespace pwc::frontend::pbc::files {
namespace {
namespace streams {

struct OpenFile final : Object {
  OpenFile(ir::Text its_path, const String& its_contents)
      : path(std::move(its_path)), contents(its_contents) {}

  std::string_view class_name() const override { return "File"; }

  const std::string& text() const { return contents.text.expect_constant(); }

  ir::Text path;
  const String& contents;
  std::size_t position = 0;
  std::int64_t line_number = 0;
  bool is_closed = false;
};

struct Options {
  Value mode;
  Value encoding;
  bool chomps = false;
};

Options take_options(Call& call) {
  const std::vector<Value> given =
      call.take_keywords({"mode", "encoding", "external_encoding", "internal_encoding", "chomp",
                          "invalid", "undef", "replace", "universal_newline"});
  return {given[0], given[1].is_nil() ? given[2] : given[1], given[4].is_truthy()};
}

OpenFile& opened(const Call& call, const Options& options) {
  Machine& machine = call.machine;
  const String& path = path_string(machine, call[0]);

  const String& contents = read_in_mode(machine, call[0], options.mode, options.encoding);
  return machine.make<OpenFile>(path.text, contents);
}

OpenFile& changed(Machine& machine, OpenFile& file) {
  if (file.is_closed) {
    machine.raise("IOError", "closed stream");
  }
  machine.will_change(file);
  return file;
}

void refuse_length(Machine& machine, const Value& length) {
  if (!length.is_nil()) {
    machine.refuse("pwc reads no part of a file by its size", "read all of it, and slice that");
  }
}

String& rest_of(Machine& machine, OpenFile& file) {
  const std::size_t begin = std::exchange(changed(machine, file).position, file.text().size());

  String& rest = machine.string(file.text().substr(begin));
  if (begin == 0) {
    rest.origin = file.contents.origin;
    rest.sources = file.contents.sources;
  }
  return rest;
}

class LineReader {
 public:
  // The call's arguments from `first` on say where a line ends.
  LineReader(const Call& call, std::size_t first, OpenFile& file, const Options& options)
      : machine_(call.machine), file_(file), chomps_(options.chomps) {
    refuse_length(machine_, call[first].is<Integer>() ? call[first] : call[first + 1]);

    if (call.size() > first) {
      separator_ = call[first].is_nil() ? "" : call.string(first);
    }
    if (separator_.empty() && !call[first].is_nil()) {
      machine_.refuse("pwc reads no file by paragraphs", "use `split(/\\n{2,}/)`");
    }
  }

  // The result is nil at the end of the file.
  Value next() {
    const std::string_view rest =
        std::string_view(file_.text()).substr(changed(machine_, file_).position);
    if (rest.empty()) {
      return {};
    }

    const std::size_t end =
        separator_.empty() ? std::string_view::npos : strings::find_bytes(rest, separator_);
    const std::string_view whole =
        end == rest.npos ? rest : rest.substr(0, end + separator_.size());
    machine_.spend(1 + std::ssize(whole) / Budget::units_per_step);

    file_.position += whole.size();
    ++file_.line_number;

    std::string_view line = chomps_ ? rest.substr(0, end) : whole;
    if (chomps_ && whole.ends_with("\r\n") && separator_ == "\n") {
      line.remove_suffix(1);
    }
    return strings::new_string(machine_, line);
  }

  Array& all() {
    std::vector<Value> lines;
    for (Value line = next(); !line.is_nil(); line = next()) {
      machine_.reserve_elements(lines.size() + 1, 0);
      lines.push_back(line);
    }
    return machine_.array(std::move(lines));
  }

  void yield_each(const Call& call) {
    for (Value line = next(); !line.is_nil(); line = next()) {
      call.yield_for_effect({line});
    }
  }

 private:
  Machine& machine_;
  OpenFile& file_;
  bool chomps_;
  std::string separator_ = "\n";
};

// The functions of IO.

Value read_file(Call& call) {
  Options options = take_options(call);
  refuse_length(call.machine, call[1].is_nil() ? call[2] : call[1]);

  if (call.name == "binread") {
    options.mode = call.machine.string("rb");
  }
  return read_in_mode(call.machine, call[0], options.mode, options.encoding);
}

Value read_lines_of(Call& call) {
  const Options options = take_options(call);
  return LineReader(call, 1, opened(call, options), options).all();
}

Value each_line_of(Call& call) {
  const Options options = take_options(call);
  LineReader(call, 1, opened(call, options), options).yield_each(call);
  return {};
}

Value open(Call& call) {
  Options options = take_options(call);
  if (!call[1].is_nil()) {
    options.mode = call.machine.string(call.text(1));
  }

  OpenFile& file = opened(call, options);
  if (call.block == nullptr || call.name == "new") {
    return file;
  }

  const Value result = call.yield({file});
  file.is_closed = true;
  return result;
}

// The methods of an open file.

Value read(Call& call) {
  refuse_length(call.machine, call[0]);
  return rest_of(call.machine, call.receiver<OpenFile>());
}

LineReader lines_of(Call& call) {
  const Options options = take_options(call);
  return {call, 0, call.receiver<OpenFile>(), options};
}

Value read_line(Call& call) {
  const Value line = lines_of(call).next();
  if (line.is_nil() && call.name == "readline") {
    call.machine.raise("EOFError", "end of file reached");
  }
  return line;
}

Value read_lines(Call& call) {
  return lines_of(call).all();
}

Value each_line(Call& call) {
  lines_of(call).yield_each(call);
  return call.self;
}

Value is_at_end(Call& call) {
  const OpenFile& file = changed(call.machine, call.receiver<OpenFile>());
  return file.position == file.text().size();
}

Value rewind(Call& call) {
  OpenFile& file = changed(call.machine, call.receiver<OpenFile>());
  file.position = 0;
  file.line_number = 0;
  return 0;
}

Value line_number(Call& call) {
  return call.receiver<OpenFile>().line_number;
}

Value path(Call& call) {
  return call.machine.string(call.receiver<OpenFile>().path);
}

Value size(Call& call) {
  return read_bytes(call.machine, path(call)).size();
}

Value close(Call& call) {
  call.machine.will_change(call.receiver<OpenFile>());
  call.receiver<OpenFile>().is_closed = true;
  return {};
}

Value is_closed(Call& call) {
  return call.receiver<OpenFile>().is_closed;
}

}  // namespace streams
}  // namespace

void add_open_file(Library& library) {
  BuiltinClass& io = library.define_class("IO");
  io.includes.emplace_back("Enumerable");

  io.class_methods.add({
      {"read binread", streams::read_file, {1, 4}},
      {"readlines", streams::read_lines_of, {1, 4}},
      {"foreach", streams::each_line_of, {1, 4}, Trait::Iterates},
  });
  io.class_methods.refuse("binwrite copy_stream write", changes_nothing);
  io.class_methods.refuse("for_fd new open pipe popen select sysopen try_convert",
                          "compiling runs nothing, and `File.open` reads a file of the project");

  BuiltinClass& file = library.define_class("File");
  file.parent = "IO";
  file.class_methods.add({{"open new", streams::open, {1, 4}}});
  library.define_module("Kernel").methods.add({{"open", streams::open, {1, 4}}});

  file.methods.add({
      {"read", streams::read, {0, 1}},
      {"gets readline", streams::read_line, {0, 3}},
      {"readlines", streams::read_lines, {0, 3}},
      {"each each_line", streams::each_line, {0, 3}, Trait::Iterates},
      {"eof eof?", streams::is_at_end, 0},
      {"rewind", streams::rewind, 0},
      {"lineno", streams::line_number, 0},
      {"path to_path", streams::path, 0},
      {"size", streams::size, 0},
      {"close", streams::close, 0},
      {"closed?", streams::is_closed, 0},
  });
  file.methods.refuse("<< chmod chown flock flush print printf putc puts truncate write",
                      changes_nothing);
  file.methods.refuse("atime birthtime ctime fileno lstat mtime stat", differs_by_checkout);
  file.methods.refuse(
      "binmode clone dup each_byte each_char getbyte getc lineno= pos pos= pread readbyte readchar "
      "readpartial seek set_encoding sysread tell ungetc",
      "use `read`, `gets` or `each_line`");
}

}  // namespace pwc::frontend::pbc::files
