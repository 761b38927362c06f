#include "runtime/process/keeper_messages.h"

#include <climits>
#include <cstring>
#include <string_view>

#include <sys/socket.h>

#include "runtime/support/files.h"

namespace pwc::process {
namespace {

static_assert(sizeof(Report) <= PIPE_BUF);

// The streams travel with the header, and the texts follow it, each after its size.
struct OrderHeader {
  std::size_t text_bytes = 0;
  std::size_t words = 0;
  std::size_t variables = 0;
  std::size_t marks = 0;
  mode_t log_mode = 0;
  std::array<bool, 3> has_stream{};
};

using StreamNumbers = std::array<int, 3>;

struct alignas(cmsghdr) ControlBuffer {
  std::array<char, CMSG_SPACE(sizeof(StreamNumbers))> bytes{};
};

void append_text(std::string& bytes, std::string_view text) {
  const std::size_t size = text.size();
  bytes.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(text);
}

std::string take_text(std::string_view& bytes) {
  std::size_t size = 0;
  std::memcpy(&size, bytes.data(), sizeof(size));

  std::string text(bytes.substr(sizeof(size), size));
  bytes.remove_prefix(sizeof(size) + size);
  return text;
}

std::string texts_of(const Order& order) {
  std::string bytes;
  append_text(bytes, order.log.native());
  append_text(bytes, order.attempt_log.native());
  append_text(bytes, order.command.folder);

  for (const std::string& word : order.command.words) {
    append_text(bytes, word);
  }
  for (const std::string& variable : order.command.environment) {
    append_text(bytes, variable);
  }
  for (const auto& [spelling, mark] : order.secret_marks) {
    append_text(bytes, spelling);
    append_text(bytes, mark);
  }
  return bytes;
}

Order order_of(const OrderHeader& header, std::string_view bytes) {
  Order order{.log_mode = header.log_mode};
  order.log = take_text(bytes);
  order.attempt_log = take_text(bytes);
  order.command.folder = take_text(bytes);

  while (order.command.words.size() < header.words) {
    order.command.words.push_back(take_text(bytes));
  }
  while (order.command.environment.size() < header.variables) {
    order.command.environment.push_back(take_text(bytes));
  }
  while (order.secret_marks.size() < header.marks) {
    const std::string spelling = take_text(bytes);
    order.secret_marks[spelling] = take_text(bytes);
  }
  return order;
}

}  // namespace

bool send_order(int socket, const Order& order) {
  std::string texts = texts_of(order);
  OrderHeader header{texts.size(), order.command.words.size(), order.command.environment.size(),
                     order.secret_marks.size(), order.log_mode};

  const StreamNumbers streams{order.streams.input, order.streams.output, order.streams.errors};
  std::vector<int> numbers;
  for (std::size_t index = 0; index < streams.size(); ++index) {
    header.has_stream[index] = streams[index] >= 0;
    if (streams[index] >= 0) {
      numbers.push_back(streams[index]);
    }
  }

  std::array<iovec, 2> parts{{{&header, sizeof(header)}, {texts.data(), texts.size()}}};
  msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  ControlBuffer control;

  if (const std::size_t size = numbers.size() * sizeof(int); size > 0) {
    message.msg_control = &control;
    message.msg_controllen = CMSG_SPACE(size);

    cmsghdr* rights = CMSG_FIRSTHDR(&message);
    *rights = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), numbers.data(), size);
  }

  const ssize_t sent = ::sendmsg(socket, &message, MSG_NOSIGNAL);
  return sent >= ssize_t{sizeof(header)} &&
         support::write_all(socket, std::string_view(texts).substr(sent - sizeof(header))) ==
             std::error_code();
}

std::optional<Order> receive_order(int socket, std::vector<support::Descriptor>& files) {
  OrderHeader header;
  ControlBuffer control;
  iovec part{&header, sizeof(header)};
  msghdr message{.msg_iov = &part,
                 .msg_iovlen = 1,
                 .msg_control = &control,
                 .msg_controllen = sizeof(control)};

  if (::recvmsg(socket, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC) != sizeof(header) ||
      (message.msg_flags & MSG_CTRUNC) != 0) {
    return std::nullopt;
  }

  std::string texts(header.text_bytes, '\0');
  for (std::size_t size = 0; size < texts.size();) {
    const ssize_t count = ::read(socket, texts.data() + size, texts.size() - size);
    if (count <= 0) {
      return std::nullopt;
    }
    size += count;
  }

  StreamNumbers numbers{};
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&message)) {
    std::memcpy(numbers.data(), CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
  }

  files.clear();
  const auto take_stream = [&](std::size_t index) {
    return header.has_stream[index] ? files.emplace_back(numbers[files.size()]).number() : -1;
  };

  Order order = order_of(header, texts);
  order.streams = {take_stream(0), take_stream(1), take_stream(2)};
  return order;
}

}  // namespace pwc::process
