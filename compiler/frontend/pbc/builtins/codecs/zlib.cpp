// Of Zlib there are only the checksums, since compressed bytes are no text.

#include <string>

#include <zlib.h>

#include "compiler/frontend/pbc/builtins/codecs/bytes.h"
#include "compiler/frontend/pbc/builtins/codecs/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/ruby/unset.h"

namespace pwc::frontend::pbc::codecs {
namespace {

using Checksum = uLong (*)(uLong, const Bytef*, z_size_t);

template <Checksum update>
Value plain_checksum(Call& call) {
  const std::string bytes = plain_bytes(call.machine, call.self);
  const uLong start =
      call[0].is_nil() ? update(0, nullptr, 0) : static_cast<std::uint32_t>(call.integer(0));

  return update(start, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <Checksum update>
Value checksum(Call& call) {
  if (call[0].is_nil()) {
    expect_set(call.machine, call[0]);
    return update(0, nullptr, 0);
  }
  return strings::lifted(call.machine, plain_checksum<update>, Trait::Pure,
                         byte_operand(call, call[0]), {call[1]});
}

}  // namespace

void add_zlib(Library& library) {
  constexpr std::string_view help = "compress and unpack data in a job's `commands`";

  MethodTable& methods = library.define_module("Zlib").class_methods;
  methods.add({{"crc32", checksum<crc32_z>, {0, 2}}, {"adler32", checksum<adler32_z>, {0, 2}}});
  methods.refuse("deflate inflate gzip gunzip", help);
  library.refuse("Zlib::Deflate Zlib::Inflate Zlib::GzipReader Zlib::GzipWriter", help);
}

}  // namespace pwc::frontend::pbc::codecs
