#include "runtime/console/http/prepared_response.h"

#include <new>

#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <xxhash.h>

#define ZLIB_CONST
#include <zlib.h>

#include "runtime/support/text.h"

namespace pwc::console::http {
namespace {

constexpr std::size_t least_bytes_to_compress = 1400;

std::string gzipped(const std::string& text) {
  // Adding 16 to the window's bits asks for gzip's frame. Higher levels cost more than they save.
  constexpr int level = 2;
  constexpr int window_bits = MAX_WBITS + 16;
  constexpr int usual_memory_level = 8;

  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, window_bits, usual_memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }

  std::string bytes(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());

  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return bytes.substr(0, stream.total_out);
}

bool takes_gzip(const Request& request) {
  std::string_view codings = request.header("accept-encoding");

  while (!codings.empty()) {
    std::string_view coding = support::take_until(codings, ",");
    if (support::trimmed(support::take_until(coding, ";")) == "gzip") {
      support::take_until(coding, "q=");

      double weight = 0;
      return !absl::SimpleAtod(std::string(coding), &weight) || weight > 0;
    }
  }
  return false;
}

}  // namespace

PreparedResponse::PreparedResponse(Response response)
    : response_(std::move(response)),
      tag_(fmt::format("\"{:016x}\"", XXH3_64bits(response_.body.data(), response_.body.size()))) {}

Response PreparedResponse::for_request(const Request& request) const {
  if (!is_success()) {
    return response_;
  }

  // The tag is weak, since it stands for the compressed body too.
  Response response{.headers = response_.headers};
  response.headers["etag"] = "W/" + tag_;
  response.headers["vary"] = "accept-encoding";

  if (request.header("if-none-match").find(tag_) != std::string_view::npos) {
    response.status = 304;
  } else if (bytes() >= least_bytes_to_compress && takes_gzip(request)) {
    std::call_once(compressing_, [this] { compressed_ = gzipped(response_.body); });
    response.headers["content-encoding"] = "gzip";
    response.body = compressed_;
  } else {
    response.body = response_.body;
  }
  return response;
}

}  // namespace pwc::console::http
